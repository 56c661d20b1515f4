#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <vector>

#include "geometry/model/vectors.hpp"

namespace peakline::detail::render {

using vectors::cross;
using vectors::dot;
using vectors::length;
using vectors::operator+;  // NOLINT(misc-unused-using-decls): used by those who include this
using vectors::operator-;  // NOLINT(misc-unused-using-decls)

inline constexpr double endless = std::numeric_limits<double>::infinity();

[[nodiscard]] inline Vec3 operator*(double factor, const Vec3& a) {
  return {factor * a.x, factor * a.y, factor * a.z};
}

[[nodiscard]] inline Vec3 unit(const Vec3& a) { return (1 / length(a)) * a; }

[[nodiscard]] inline Vec3 point_at(const Ray& ray, double distance) {
  return ray.origin + distance * ray.direction;
}

/// One of `count` unit vectors that spiral evenly over the sphere.
[[nodiscard]] inline Vec3 spread_direction(std::size_t index, std::size_t count) {
  const double z = 1 - (2 * static_cast<double>(index) + 1) / static_cast<double>(count);
  const double angle = 2 * std::numbers::pi * std::numbers::phi * static_cast<double>(index);
  const double radius = std::sqrt(1 - z * z);
  return {radius * std::cos(angle), radius * std::sin(angle), z};
}

struct Extent {
  explicit Extent(const std::vector<Vec3>& points) {
    for (const Vec3& point : points) {
      low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
      high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
    }
  }

  [[nodiscard]] Vec3 centre() const { return 0.5 * (low + high); }
  [[nodiscard]] double diagonal() const { return length(high - low); }

  Vec3 low{endless, endless, endless};
  Vec3 high{-endless, -endless, -endless};
};

/// The corners of the triangles of every surface that `is_wanted`, once each.
template <class Predicate>
[[nodiscard]] std::vector<Vec3> vertices_of(const Mesh& mesh, const Predicate& is_wanted) {
  std::vector<Vec3> points;
  std::vector<bool> is_listed(mesh.vertices.size());
  for (const Surface& surface : mesh.surfaces) {
    const std::size_t corners = is_wanted(surface) ? 3 * surface.triangle_count : 0;
    for (std::size_t corner = 0; corner < corners; ++corner) {
      const std::uint32_t vertex = mesh.triangles[surface.first_triangle + corner / 3][corner % 3];
      if (!is_listed[vertex]) {
        is_listed[vertex] = true;
        points.push_back(mesh.vertices[vertex]);
      }
    }
  }
  return points;
}

}  // namespace peakline::detail::render
