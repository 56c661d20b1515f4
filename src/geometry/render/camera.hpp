#pragma once

#include <vector>

#include "geometry/render/space.hpp"

namespace peakline::detail::render {

/// In degrees: from +x towards +y, and above the plane z = 0.
struct View {
  double azimuth;
  double elevation;
};

[[nodiscard]] Vec3 to_viewer(const View& view);

/// A parallel projection with +z up. Places on the screen are in samples from its top left.
class Camera {
 public:
  /// Fits the points into `width` by `height` samples, with a margin.
  Camera(const View& view, const std::vector<Vec3>& points, double width, double height);

  /// It has unit length, and starts in front of all the points.
  [[nodiscard]] Ray ray_through(double x, double y) const;

  /// x and y on the screen, and as z the distance along the ray through there.
  [[nodiscard]] Vec3 project(const Vec3& point) const;

  /// The model's direction for one that is given as (right, up, towards the viewer).
  [[nodiscard]] Vec3 direction(const Vec3& on_screen) const;

  /// In the model's units.
  [[nodiscard]] double sample_width() const { return sample_width_; }

 private:
  Vec3 back_;
  Vec3 right_;
  Vec3 up_;
  Vec3 top_left_{};
  double sample_width_ = 1;
};

}  // namespace peakline::detail::render
