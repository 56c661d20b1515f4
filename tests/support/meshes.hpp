#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <peakline/model.hpp>
#include <utility>

namespace peakline::test {

/// [-half_width, half_width]^3 as bare outward triangles: two for each of the faces -x, +x, -y, +y,
/// -z and +z. The diagonals of the x faces lie in the plane y = z.
[[nodiscard]] inline Mesh cube(double half_width) {
  Mesh mesh;
  for (unsigned corner = 0; corner < 8; ++corner) {
    const auto side = [&](unsigned bit) { return (corner & bit) != 0 ? half_width : -half_width; };
    mesh.vertices.push_back({side(1), side(2), side(4)});
  }
  mesh.triangles = {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}, {0, 1, 5}, {0, 5, 4},
                    {2, 6, 7}, {2, 7, 3}, {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};
  return mesh;
}

/// 8 x 4^subdivisions bare outward triangles, with their vertices on a sphere about the origin.
[[nodiscard]] inline Mesh sphere(double radius, int subdivisions) {
  Mesh mesh;
  mesh.vertices = {{radius, 0, 0},  {-radius, 0, 0}, {0, radius, 0},
                   {0, -radius, 0}, {0, 0, radius},  {0, 0, -radius}};
  mesh.triangles = {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4},
                    {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}};
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> middles;
  const auto middle = [&](std::uint32_t from, std::uint32_t to) {
    const auto [entry, added] = middles.try_emplace(
        std::minmax(from, to), static_cast<std::uint32_t>(mesh.vertices.size()));
    if (added) {
      const Vec3 a = mesh.vertices[from];
      const Vec3 b = mesh.vertices[to];
      const double scale = radius / std::hypot(a.x + b.x, a.y + b.y, a.z + b.z);
      mesh.vertices.push_back({(a.x + b.x) * scale, (a.y + b.y) * scale, (a.z + b.z) * scale});
    }
    return entry->second;
  };
  for (int level = 0; level < subdivisions; ++level) {
    for (const auto& [a, b, c] : std::exchange(mesh.triangles, {})) {
      const std::uint32_t ab = middle(a, b);
      const std::uint32_t bc = middle(b, c);
      const std::uint32_t ca = middle(c, a);
      mesh.triangles.insert(mesh.triangles.end(),
                            {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}});
    }
  }
  return mesh;
}

/// Volume 7 ("steel") is [-5, 5]^3, and volume 3 ("water") is the same moved by 10 along x.
/// Surface 20 lies between them and faces +x. Surface 10 is the rest of volume 7. Surface 35 is the
/// rest of volume 3, which is its reverse volume.
[[nodiscard]] inline Mesh two_cubes_sharing_a_surface() {
  const Mesh one = cube(5);
  Mesh mesh = one;
  std::rotate(mesh.triangles.begin(), mesh.triangles.begin() + 2, mesh.triangles.begin() + 4);
  for (const std::uint32_t corner : {1U, 3U, 5U, 7U}) {
    mesh.vertices.push_back({15, one.vertices[corner].y, one.vertices[corner].z});
  }
  const auto moved = [](std::uint32_t corner) {
    return corner % 2 == 0 ? corner + 1 : 8 + corner / 2;
  };
  for (std::size_t index = 2; index < one.triangles.size(); ++index) {
    const auto [a, b, c] = one.triangles[index];
    mesh.triangles.push_back({moved(a), moved(c), moved(b)});
  }
  mesh.surfaces = {{20, 7, 3, 0, 2}, {10, 7, complement, 2, 10}, {35, complement, 3, 12, 10}};
  mesh.volumes = {{7, "steel"}, {3, "water"}};
  return mesh;
}

}  // namespace peakline::test
