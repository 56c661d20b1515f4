#include "geometry/render/cut.hpp"

namespace peakline::detail::render {

Cut::Cut(CutShape shape, const Extent& model, const Vec3& to_viewer) : corner_(model.centre()) {
  const Vec3 x{std::copysign(1.0, to_viewer.x), 0, 0};
  const Vec3 y{0, std::copysign(1.0, to_viewer.y), 0};
  if (shape == CutShape::quarter) {
    normals_ = {x, y};
  } else if (shape == CutShape::half) {
    normals_ = {std::abs(to_viewer.x) > std::abs(to_viewer.y) ? x : y};
  } else if (shape == CutShape::top) {
    normals_ = {{0, 0, std::copysign(1.0, to_viewer.z)}};
  }
  // Models often have faces in their planes of symmetry, where rounding would speckle the cut.
  for (const Vec3& normal : normals_) {
    corner_ = corner_ - 1e-5 * model.diagonal() * normal;
  }
}

Gap Cut::gap_along(const Ray& ray) const {
  Gap gap{.start = 0};
  for (const Vec3& normal : normals_) {
    const double height = dot(ray.origin - corner_, normal);
    const double climb = dot(ray.direction, normal);
    if (climb > 0) {
      gap.start = std::max(gap.start, -height / climb);
    } else if (height <= 0) {
      return {};
    } else if (climb < 0 && -height / climb < gap.end) {
      gap.end = -height / climb;
      gap.end_normal = normal;
    }
  }
  return !normals_.empty() && gap.start < gap.end ? gap : Gap{};
}

double Cut::depth_of(const Vec3& point) const {
  double depth = normals_.empty() ? 0 : endless;
  for (const Vec3& normal : normals_) {
    depth = std::min(depth, dot(point - corner_, normal));
  }
  return depth;
}

}  // namespace peakline::detail::render
