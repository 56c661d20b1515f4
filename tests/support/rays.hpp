#pragma once

// Rays and meshes for the tests of the queries.

#include <cstddef>
#include <cstdint>
#include <peakline/model.hpp>
#include <vector>

namespace peakline::test {

inline constexpr Vec3 along_x{1, 0, 0};

/// `a + factor * b`
[[nodiscard]] Vec3 plus(const Vec3& a, double factor, const Vec3& b);
[[nodiscard]] double length_of(const Vec3& vector);

/// Unit directions, from origins within `reach` of `centre` on each axis.
[[nodiscard]] std::vector<Ray> random_rays(std::size_t count, double reach, const Vec3& centre = {},
                                           std::uint64_t seed = 0);

/// Every vertex and edge midpoint of the volume's boundary, once each.
[[nodiscard]] std::vector<Vec3> vertices_and_midpoints(const Mesh& mesh, std::int32_t volume);

[[nodiscard]] std::vector<Ray> aimed_at(const std::vector<Vec3>& targets, const Vec3& origin);

struct Cube {
  std::int32_t id;  ///< of the volume, and of its one surface
  Vec3 centre;
  double half_width;
};

/// Cubes of the material "steel" that share no surface, even where they touch.
[[nodiscard]] Mesh separate_cubes(const std::vector<Cube>& cubes);

/// The cube [-5, 5]^3 as volume 7, of steel, without its face at x = 5.
[[nodiscard]] Mesh cube_with_a_hole();

}  // namespace peakline::test
