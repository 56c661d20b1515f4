#include <optional>

#include "geometry/model/lookup.hpp"
#include "geometry/model/steps.hpp"
#include "geometry/model/vectors.hpp"

namespace peakline::detail {
namespace {

using namespace vectors;

/// The cone from one of a surface's own vertices to all of its triangles. An apex at the origin
/// would lose every digit of a model that lies far from there.
struct Cone {
  Vec3 apex{};
  Vec3 area_normal{};
  double volume = 0;
  double area = 0;

  [[nodiscard]] double volume_from(const Vec3& other_apex) const {
    return volume + dot(apex - other_apex, area_normal) / 6;
  }
};

Cone cone_over(const Mesh& mesh, std::span<const Triangle> triangles) {
  Cone cone{mesh.vertices[triangles.front()[0]]};
  for (const Triangle& triangle : triangles) {
    const Vec3 normal = area_normal(mesh, triangle);
    cone.area_normal = cone.area_normal + normal;
    cone.volume += dot(mesh.vertices[triangle[0]] - cone.apex, normal);
    cone.area += length(normal);
  }
  cone.volume /= 6;
  cone.area /= 2;
  return cone;
}

}  // namespace

std::vector<Measure> measure_volumes(const Mesh& mesh) {
  std::vector<Measure> measures(mesh.volumes.size() + 1);
  std::vector<std::optional<Vec3>> apexes(measures.size());
  for (const Surface& surface : mesh.surfaces) {
    if (surface.triangle_count == 0) {
      continue;
    }
    const Cone cone = cone_over(mesh, triangles_of(mesh, surface));
    const auto add_to = [&](std::int32_t volume, double sign) {
      const std::size_t slot = volume_slot(mesh, volume);
      const Vec3 apex = apexes[slot].value_or(cone.apex);
      apexes[slot] = apex;
      measures[slot].volume += sign * cone.volume_from(apex);
      measures[slot].area += cone.area;
      measures[slot].triangles += surface.triangle_count;
    };
    if (surface.forward_volume == surface.reverse_volume) {
      add_to(surface.forward_volume, 0);
    } else {
      add_to(surface.forward_volume, 1);
      add_to(surface.reverse_volume, -1);
    }
  }
  // The complement's surfaces may be far apart, so its own sum is the less accurate.
  measures.front().volume = 0;
  for (const Measure& measure : std::span(measures).subspan(1)) {
    measures.front().volume -= measure.volume;
  }
  return measures;
}

}  // namespace peakline::detail
