#include "geometry/render/camera.hpp"

namespace peakline::detail::render {

Vec3 to_viewer(const View& view) {
  constexpr double degree = std::numbers::pi / 180;
  const double level = std::cos(view.elevation * degree);
  return {level * std::cos(view.azimuth * degree), level * std::sin(view.azimuth * degree),
          std::sin(view.elevation * degree)};
}

Camera::Camera(const View& view, const std::vector<Vec3>& points, double width, double height)
    : back_(to_viewer(view)), right_(to_viewer({view.azimuth + 90, 0})), up_(cross(back_, right_)) {
  std::vector<Vec3> turned(points.size());
  std::ranges::transform(points, turned.begin(), [&](const Vec3& point) {
    return Vec3{dot(point, right_), dot(point, up_), dot(point, back_)};
  });
  const Extent seen(turned);
  constexpr double filled = 0.92;
  const Vec3 size = seen.high - seen.low;
  sample_width_ = std::max(size.x / width, size.y / height) / filled;
  top_left_ = direction(seen.centre() + Vec3{-sample_width_ * width / 2, sample_width_ * height / 2,
                                             seen.diagonal()});
}

Ray Camera::ray_through(double x, double y) const {
  return {top_left_ + sample_width_ * direction({x, -y, 0}), -1 * back_};
}

Vec3 Camera::project(const Vec3& point) const {
  const Vec3 offset = point - top_left_;
  return {dot(offset, right_) / sample_width_, -dot(offset, up_) / sample_width_,
          -dot(offset, back_)};
}

Vec3 Camera::direction(const Vec3& on_screen) const {
  return on_screen.x * right_ + on_screen.y * up_ + on_screen.z * back_;
}

}  // namespace peakline::detail::render
