#pragma once

#include <cmath>
#include <peakline/model.hpp>

// A namespace of its own keeps these apart from the queries' arithmetic, which rounds with care.
namespace peakline::detail::vectors {

[[nodiscard]] inline Vec3 operator+(const Vec3& a, const Vec3& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

[[nodiscard]] inline Vec3 operator-(const Vec3& a, const Vec3& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

[[nodiscard]] inline double dot(const Vec3& a, const Vec3& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

[[nodiscard]] inline Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

[[nodiscard]] inline double length(const Vec3& a) { return std::sqrt(dot(a, a)); }

/// The triangle's normal, as long as twice its area.
[[nodiscard]] inline Vec3 area_normal(const Mesh& mesh, const Triangle& triangle) {
  const Vec3& first = mesh.vertices[triangle[0]];
  return cross(mesh.vertices[triangle[1]] - first, mesh.vertices[triangle[2]] - first);
}

}  // namespace peakline::detail::vectors
