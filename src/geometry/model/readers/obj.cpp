#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <peakline/error.hpp>

#include "geometry/model/readers/lines.hpp"
#include "geometry/model/readers/polygons.hpp"
#include "geometry/model/readers/readers.hpp"

namespace peakline::detail {
namespace {

// Any other statement is refused: skipping a damaged `v` would renumber all vertices after it.
constexpr auto statements_without_faces = std::to_array<std::string_view>(
    {"vt",  "vn",    "vp",       "vc",       "g",          "o",        "s",
     "l",   "p",     "mg",       "usemtl",   "mtllib",     "usemap",   "maplib",
     "lod", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj"});

/// A face may use a vertex that comes later, so the highest is checked at the end.
struct HighestVertex {
  std::int64_t number = 0;
  std::size_t line = 0;
};

void read_face(Lines& lines, Polygons& polygons, HighestVertex& highest) {
  const auto so_far = static_cast<std::int64_t>(polygons.vertices.size());
  std::size_t corners = 0;
  for (std::string_view word = lines.word(); !word.empty(); word = lines.word(), ++corners) {
    const std::int64_t written = lines.to_integer(word.substr(0, word.find('/')));
    const std::int64_t number = written < 0 ? so_far + 1 + written : written;
    if (number <= 0) {
      lines.fail(
          fmt::format("vertex {} is out of range: they count from 1, and there are {} so far",
                      written, so_far));
    }
    if (number > highest.number) {
      highest = {number, lines.line_number()};
    }
    polygons.corners.push_back(static_cast<std::uint32_t>(number - 1));
  }
  if (corners < 3) {
    lines.fail(fmt::format("a face needs 3 corners, and this has {}", corners));
  }
  polygons.end_face();
}

}  // namespace

Mesh read_obj(std::string_view content) {
  Polygons polygons;
  HighestVertex highest;
  for (Lines lines(content, "#"); lines.next();) {
    const std::string_view word = lines.word();
    const auto is = [&](std::string_view keyword) { return is_keyword(word, keyword); };
    if (is("v")) {
      polygons.vertices.push_back(lines.point());  // a weight or a colour may follow
    } else if (is("f")) {
      read_face(lines, polygons, highest);
    } else if (is("cstype")) {
      lines.fail("free-form geometry is not read; export polygons instead");
    } else if (std::ranges::none_of(statements_without_faces, is)) {
      lines.fail(quote(word) + " is not an OBJ statement");
    }
  }
  if (static_cast<std::size_t>(highest.number) > polygons.vertices.size()) {
    throw InvalidArgument(fmt::format("line {}: vertex {} is out of range: there are {}",
                                      highest.line, highest.number, polygons.vertices.size()));
  }
  return triangulate(std::move(polygons));
}

}  // namespace peakline::detail
