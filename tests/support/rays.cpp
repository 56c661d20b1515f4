#include "support/rays.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "support/meshes.hpp"

namespace peakline::test {

Vec3 plus(const Vec3& a, double factor, const Vec3& b) {
  return {a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z};
}

double length_of(const Vec3& vector) { return std::hypot(vector.x, vector.y, vector.z); }

std::vector<Ray> random_rays(std::size_t count, double reach, const Vec3& centre,
                             std::uint64_t seed) {
  std::mt19937_64 bits(seed);
  const auto either_way = [&] { return static_cast<double>(bits() >> 11U) * 0x1p-52 - 1; };
  std::vector<Ray> rays(count);
  for (Ray& ray : rays) {
    ray.origin = plus(centre, reach, {either_way(), either_way(), either_way()});
    const double z = either_way();
    const double angle = std::numbers::pi * either_way();
    const double radius = std::sqrt(1 - z * z);
    ray.direction = {radius * std::cos(angle), radius * std::sin(angle), z};
  }
  return rays;
}

std::vector<Vec3> vertices_and_midpoints(const Mesh& mesh, std::int32_t volume) {
  std::vector<Vec3> points;
  std::vector<bool> is_listed(mesh.vertices.size());
  for (const Surface& surface : mesh.surfaces) {
    if (surface.forward_volume != volume && surface.reverse_volume != volume) {
      continue;
    }
    for (std::size_t corner = 0; corner < 3 * surface.triangle_count; ++corner) {
      const Triangle& triangle = mesh.triangles[surface.first_triangle + corner / 3];
      const std::uint32_t from = triangle[corner % 3];
      const std::uint32_t to = triangle[(corner + 1) % 3];
      if (!is_listed[from]) {
        is_listed[from] = true;
        points.push_back(mesh.vertices[from]);
      }
      // A closed boundary runs along each edge once in each direction.
      if ((from < to) == (surface.forward_volume == volume)) {
        points.push_back(plus(plus({}, 0.5, mesh.vertices[from]), 0.5, mesh.vertices[to]));
      }
    }
  }
  return points;
}

std::vector<Ray> aimed_at(const std::vector<Vec3>& targets, const Vec3& origin) {
  std::vector<Ray> rays;
  rays.reserve(targets.size());
  for (const Vec3& target : targets) {
    rays.push_back({origin, plus(target, -1, origin)});
  }
  return rays;
}

Mesh separate_cubes(const std::vector<Cube>& cubes) {
  const Mesh unit = cube(1);
  Mesh mesh;
  for (const auto& [id, centre, half_width] : cubes) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.volumes.push_back({id, "steel"});
    mesh.surfaces.push_back({id, id, complement, mesh.triangles.size(), unit.triangles.size()});
    for (const Vec3& vertex : unit.vertices) {
      mesh.vertices.push_back(plus(centre, half_width, vertex));
    }
    for (const auto& [a, b, c] : unit.triangles) {
      mesh.triangles.push_back({first + a, first + b, first + c});
    }
  }
  return mesh;
}

Mesh cube_with_a_hole() {
  Mesh mesh = separate_cubes({{7, {}, 5}});
  std::erase_if(mesh.triangles, [&](const Triangle& triangle) {
    return std::ranges::all_of(triangle, [&](std::uint32_t at) { return mesh.vertices[at].x > 0; });
  });
  mesh.surfaces.front().triangle_count = mesh.triangles.size();
  return mesh;
}

}  // namespace peakline::test
