#include <fmt/format.h>

#include <numeric>
#include <peakline/error.hpp>

#include "geometry/model/readers/bytes.hpp"
#include "geometry/model/readers/lines.hpp"
#include "geometry/model/readers/readers.hpp"
#include "geometry/model/steps.hpp"

namespace peakline::detail {
namespace {

constexpr std::size_t count_offset = 80;
constexpr std::size_t header_bytes = 84;
constexpr std::size_t facet_bytes = 50;  // a normal, three corners, and two spare bytes
constexpr std::size_t point_bytes = 12;

std::size_t declared_facets(std::string_view content) {
  return from_bytes<std::uint32_t>(&content[count_offset], std::endian::little);
}

std::vector<Vec3> read_binary_corners(std::string_view content) {
  if (content.size() < header_bytes) {
    throw InvalidArgument(fmt::format(
        "the file is truncated: it has {} bytes, and a binary STL's header alone has {}",
        content.size(), header_bytes));
  }
  const std::size_t facets = declared_facets(content);
  const std::size_t present = (content.size() - header_bytes) / facet_bytes;
  if (facets != present) {
    throw InvalidArgument(
        fmt::format("the file is {}: byte {} declares {} triangles, but its {} bytes hold {}",
                    facets > present ? "truncated, or not an STL" : "damaged", count_offset, facets,
                    content.size(), present));
  }
  std::vector<Vec3> corners(3 * facets);
  for (std::size_t corner = 0; corner < corners.size(); ++corner) {
    const std::size_t offset =
        header_bytes + corner / 3 * facet_bytes + (corner % 3 + 1) * point_bytes;
    const auto coordinate = [&](std::size_t axis) {
      return from_bytes<float>(&content[offset + axis * sizeof(float)], std::endian::little);
    };
    corners[corner] = {coordinate(0), coordinate(1), coordinate(2)};
    if (const std::string fault = fault_in_vertex(corners[corner]); !fault.empty()) {
      throw InvalidArgument(fmt::format("byte {}: {}", offset, fault));
    }
  }
  return corners;
}

std::string_view next_keyword(Lines& lines) {
  if (!lines.next()) {
    lines.fail("the file is truncated: it ends before 'endsolid'");
  }
  return lines.word();
}

void expect(const Lines& lines, std::string_view word, std::string_view keyword) {
  if (!is_keyword(word, keyword)) {
    lines.fail(fmt::format("expected '{}', found {}", keyword, quote(word)));
  }
}

// The stored normal is ignored: writers often leave it zero or NaN, and the corners' order decides.
void read_facet(Lines& lines, std::vector<Vec3>& corners) {
  expect(lines, next_keyword(lines), "outer");
  for (int corner = 0; corner < 3; ++corner) {
    expect(lines, next_keyword(lines), "vertex");
    corners.push_back(lines.point());
    lines.expect_end_of_line();
  }
  expect(lines, next_keyword(lines), "endloop");
  expect(lines, next_keyword(lines), "endfacet");
}

std::vector<Vec3> read_text_corners(std::string_view content) {
  std::vector<Vec3> corners;
  Lines lines(content, "#");
  while (lines.next()) {
    expect(lines, lines.word(), "solid");
    for (std::string_view word = next_keyword(lines);
         !is_keyword(word, "endsolid") && !is_keyword(word, "end"); word = next_keyword(lines)) {
      expect(lines, word, "facet");
      read_facet(lines, corners);
    }
  }
  return corners;
}

// Binary files may begin with "solid" too, but the count's top byte is zero below 2^24 triangles.
bool is_binary(std::string_view content) {
  return has_binary_stl_size(content, content.size()) ||
         content.substr(0, header_bytes + facet_bytes).find('\0') != std::string_view::npos;
}

}  // namespace

bool has_binary_stl_size(std::string_view start, std::uintmax_t size) {
  return start.size() >= header_bytes &&
         size == header_bytes + declared_facets(start) * facet_bytes;
}

Mesh read_stl(std::string_view content) {
  Mesh mesh;
  mesh.vertices = is_binary(content) ? read_binary_corners(content) : read_text_corners(content);
  if (mesh.vertices.size() > most_vertices) {
    throw InvalidArgument(fmt::format("the file holds more than {} triangles", most_triangles));
  }
  std::vector<std::uint32_t> corners(mesh.vertices.size());
  std::iota(corners.begin(), corners.end(), 0U);
  for (std::uint32_t first = 0; first < corners.size(); first += 3) {
    mesh.triangles.push_back({first, first + 1, first + 2});
  }
  weld(mesh, corners);  // now, so that the model need not keep six copies of each vertex
  return mesh;
}

}  // namespace peakline::detail
