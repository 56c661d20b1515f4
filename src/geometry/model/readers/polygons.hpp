#pragma once

#include <cstdint>
#include <peakline/model.hpp>
#include <vector>

namespace peakline::detail {

/// Faces as OBJ and PLY list them, with three or more corners each.
struct Polygons {
  std::vector<Vec3> vertices;
  std::vector<std::uint32_t> corners;  ///< face after face
  std::vector<std::size_t> ends;       ///< of each face's corners

  void end_face() { ends.push_back(corners.size()); }
};

/// Cuts each face into triangles that face its way and, unless it crosses itself, stay inside it.
[[nodiscard]] Mesh triangulate(Polygons polygons);

}  // namespace peakline::detail
