#pragma once

#include <cstdint>
#include <vector>

#include "geometry/render/space.hpp"

namespace peakline::detail::render {

enum class CutShape : std::uint8_t { none, quarter, half, top };

/// The part of a ray that lies in the cut. It starts at infinity if there is none.
struct Gap {
  double start = endless;
  double end = endless;
  Vec3 end_normal{};  ///< of the cut face where it ends, pointing back at the ray
};

/// The space that is cut away: that on the viewer's side of planes through the model's centre.
class Cut {
 public:
  Cut(CutShape shape, const Extent& model, const Vec3& to_viewer);

  [[nodiscard]] Gap gap_along(const Ray& ray) const;

  /// How far the point is inside the cut; not positive if it is outside.
  [[nodiscard]] double depth_of(const Vec3& point) const;

 private:
  Vec3 corner_;
  std::vector<Vec3> normals_;
};

}  // namespace peakline::detail::render
