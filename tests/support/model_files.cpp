#include "support/model_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <peakline/error.hpp>

#include "support/program.hpp"

namespace peakline::test {
namespace {

template <class Number>
std::string to_bytes(Number number, std::endian order = std::endian::little) {
  auto bytes = std::bit_cast<std::array<char, sizeof(Number)>>(number);
  if (order != std::endian::native) {
    std::ranges::reverse(bytes);
  }
  return {bytes.begin(), bytes.end()};
}

std::string to_line(const char* keyword, const Vec3& point) {
  return fmt::format("{}{} {} {}\n", keyword, point.x, point.y, point.z);
}

std::string ply_header(const Mesh& mesh, const char* format) {
  return fmt::format(
      "ply\nformat {} 1.0\ncomment made for a test\nelement vertex {}\nproperty uchar red\n"
      "property double x\nproperty float64 y\nproperty float z\nelement face {}\n"
      "property list uchar int vertex_indices\nproperty short label\nend_header\n",
      format, mesh.vertices.size(), mesh.triangles.size());
}

}  // namespace

std::string to_text_stl(const Mesh& mesh) {
  std::string text = "solid part\n";
  for (const Triangle& triangle : mesh.triangles) {
    text += "facet normal 0 0 0\n outer loop\n";
    for (const std::uint32_t vertex : triangle) {
      text += to_line("  vertex ", mesh.vertices[vertex]);
    }
    text += " endloop\nendfacet\n";
  }
  return text + "endsolid part\n";
}

std::string to_binary_stl(const Mesh& mesh, const std::string& header) {
  std::string bytes =
      fmt::format("{:80}", header) + to_bytes(static_cast<std::uint32_t>(mesh.triangles.size()));
  for (const Triangle& triangle : mesh.triangles) {
    bytes.append(12, '\0');
    for (const std::uint32_t vertex : triangle) {
      const auto [x, y, z] = mesh.vertices[vertex];
      for (const double coordinate : {x, y, z}) {
        bytes += to_bytes(static_cast<float>(coordinate));
      }
    }
    bytes.append(2, '\0');
  }
  return bytes;
}

std::string to_obj(const Mesh& mesh) {
  std::string text;
  for (const Vec3& vertex : mesh.vertices) {
    text += to_line("v ", vertex);
  }
  for (const auto& [a, b, c] : mesh.triangles) {
    text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
  }
  return text;
}

std::string to_text_ply(const Mesh& mesh) {
  std::string text = ply_header(mesh, "ascii");
  for (const Vec3& vertex : mesh.vertices) {
    text += to_line("255 ", vertex);
  }
  for (const auto& [a, b, c] : mesh.triangles) {
    text += fmt::format("3 {} {} {} -1\n", a, b, c);
  }
  return text;
}

std::string to_binary_ply(const Mesh& mesh, std::endian order) {
  std::string bytes =
      ply_header(mesh, order == std::endian::big ? "binary_big_endian" : "binary_little_endian");
  for (const auto& [x, y, z] : mesh.vertices) {
    // The red value is a line feed, which must not be taken for part of the header.
    bytes +=
        '\n' + to_bytes(x, order) + to_bytes(y, order) + to_bytes(static_cast<float>(z), order);
  }
  for (const auto& [a, b, c] : mesh.triangles) {
    bytes += '\3' + to_bytes(a, order) + to_bytes(b, order) + to_bytes(c, order) +
             to_bytes(std::int16_t{-1}, order);
  }
  return bytes;
}

Model load_model(const std::string& name, const std::string& content) {
  const TemporaryFolder folder;
  folder.write(name, content);
  return Model::load(folder / name);
}

std::string refusal(const std::string& name, const std::string& content) {
  try {
    static_cast<void>(load_model(name, content));
    return "";
  } catch (const InvalidArgument& error) {
    return error.what();
  }
}

}  // namespace peakline::test
