#pragma once

#include <fmt/format.h>

#include <peakline/model.hpp>
#include <string>

namespace peakline::test {

/// The mesh's triangles as an OBJ file, for tests that give the program a model.
[[nodiscard]] inline std::string obj_text(const Mesh& mesh) {
  std::string text;
  for (const auto& [x, y, z] : mesh.vertices) {
    text += fmt::format("v {} {} {}\n", x, y, z);
  }
  for (const auto& [a, b, c] : mesh.triangles) {
    text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
  }
  return text;
}

}  // namespace peakline::test
