#include "geometry/render/ray_sample.hpp"

namespace peakline::detail::render {

std::optional<Vec3> open_spot(HostQueries& scene, const Looks& looks, const Cut& cut) {
  const std::vector<Vec3> corners = vertices_of(
      scene.model().mesh(), [&](const Surface& one) { return looks.borders_the_highlight(one); });
  if (corners.empty()) {
    return std::nullopt;
  }
  const Extent box(corners);
  const Vec3 size = box.high - box.low;
  constexpr std::size_t tries = 4096;
  std::vector<Ray> probes;
  std::vector<Vec3> points;
  for (std::size_t i = 0; i < tries; ++i) {
    // Multiples of unrelated irrational numbers fill the box evenly, from its centre on.
    const auto share = [&](double step) {
      return std::fmod(0.5 + static_cast<double>(i) * step, 1);
    };
    points.push_back(box.low + Vec3{share(std::numbers::sqrt2) * size.x,
                                    share(std::numbers::sqrt3) * size.y,
                                    share(std::numbers::phi) * size.z});
    probes.push_back({points.back(), {0, 0, 1}});
  }
  const std::vector<std::int32_t> volumes = scene.volumes_at(probes);
  const std::vector<double> clearances =
      scene.clearances(std::vector(tries, looks.highlight), points);
  std::optional<Vec3> best;
  std::pair best_score(false, 0.0);
  for (std::size_t i = 0; i < tries; ++i) {
    const double depth = cut.depth_of(points[i]);
    const std::pair score(depth > 0, depth > 0 ? clearances[i] * std::sqrt(depth) : clearances[i]);
    if (volumes[i] == looks.highlight && (!best || score > best_score)) {
      best = points[i];
      best_score = score;
    }
  }
  return best;
}

void draw_rays(HostQueries& scene, const Vec3& origin, std::size_t count, double reach,
               const Camera& camera, Canvas& canvas) {
  std::vector<Ray> rays;
  rays.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    rays.push_back({origin, spread_direction(i, count)});
  }
  const std::vector<Hit> hits = scene.exits(scene.volumes_at(rays), rays);
  const auto on_canvas = [&](const Vec3& point) {
    const auto [x, y, depth] = camera.project(point);
    return Vec3{x, y, depth / camera.sample_width()};
  };
  const double radius = std::max(0.7, canvas.height() / 1800.0);
  const Rgb colour = from_hex(ray_colour);
  const Vec3 start = on_canvas(origin);
  for (std::size_t i = 0; i < count; ++i) {
    const bool is_hit = hits[i].triangle != no_triangle;
    const Vec3 end = on_canvas(point_at(rays[i], is_hit ? hits[i].distance : reach));
    canvas.stroke(start, end, radius, colour, 0.7);
    if (is_hit) {
      canvas.stroke(end, end, 4 * radius, colour, 1);
    }
  }
  canvas.stroke(start, start, 9 * radius, white, 1);
}

}  // namespace peakline::detail::render
