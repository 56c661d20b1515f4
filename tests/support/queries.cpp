#include "support/queries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace peakline {

std::ostream& operator<<(std::ostream& out, const Hit& hit) {
  return out << fmt::format("{} to surface {}, triangle {}", hit.distance, hit.surface,
                            hit.triangle);
}

std::ostream& operator<<(std::ostream& out, const Segment& segment) {
  return out << fmt::format("{} in volume {} to surface {}", segment.length, segment.volume,
                            segment.surface);
}

}  // namespace peakline

namespace peakline::test {

void OnScene::SetUp() {
  OnDevice::SetUp();
  if (!IsSkipped() && !device().info().has_f64) {
    GTEST_SKIP() << "the device has no f64";
  }
}

std::vector<Hit> OnScene::fired(const Scene& scene, InVolume volume, const std::vector<Ray>& rays,
                                const BatchOptions& options) {
  const Buffer<Ray> input = on_device(rays);
  const auto hits = poisoned<Hit>(rays.size());
  fire(stream(), scene, volume, input, hits, options);
  return download(stream(), hits);
}

std::vector<double> OnScene::distances(const Scene& scene, InVolume volume,
                                       const std::vector<Ray>& rays, const BatchOptions& options) {
  std::vector<double> found(rays.size());
  std::ranges::transform(fired(scene, volume, rays, options), found.begin(), &Hit::distance);
  return found;
}

std::vector<std::uint8_t> OnScene::blocked(const Scene& scene, InVolume volume,
                                           const std::vector<Ray>& rays,
                                           const BatchOptions& options) {
  const Buffer<Ray> input = on_device(rays);
  const auto answers = poisoned<std::uint8_t>(rays.size());
  occluded(stream(), scene, volume, input, answers, options);
  return download(stream(), answers);
}

std::vector<std::uint8_t> OnScene::inside(const Scene& scene, InVolume volume,
                                          const std::vector<Ray>& rays) {
  const Buffer<Ray> input = on_device(rays);
  const auto answers = poisoned<std::uint8_t>(rays.size());
  contains(stream(), scene, volume, input, answers);
  return download(stream(), answers);
}

std::vector<std::int32_t> OnScene::located(const Scene& scene, const std::vector<Ray>& rays) {
  const Buffer<Ray> input = on_device(rays);
  const auto volumes = poisoned<std::int32_t>(rays.size());
  find_volume(stream(), scene, input, volumes);
  return download(stream(), volumes);
}

std::vector<double> OnScene::nearest(const Scene& scene, InVolume volume,
                                     const std::vector<Vec3>& points) {
  const Buffer<Vec3> input = on_device(points);
  const auto answers = poisoned<double>(points.size());
  closest(stream(), scene, volume, input, answers);
  return download(stream(), answers);
}

std::vector<Tracked> OnScene::tracked(const Scene& scene, const std::vector<Ray>& rays,
                                      std::size_t places) {
  const Buffer<Ray> input = on_device(rays);
  const auto tracks = poisoned<Track>(rays.size());
  const auto segments = poisoned<Segment>(rays.size() * places);
  track(stream(), scene, input, tracks, segments);
  const std::vector<Segment> stored = download(stream(), segments);
  std::vector<Tracked> found;
  for (const Track& one : download(stream(), tracks)) {
    const Segment* first = stored.data() + found.size() * places;
    found.push_back({one, {first, first + std::min<std::size_t>(one.segments, places)}});
  }
  return found;
}

std::vector<int> OnScene::crossings(const Scene& scene, std::int32_t volume,
                                    const std::vector<Ray>& rays, Orientation orientation,
                                    Precision precision) {
  constexpr std::size_t most = 16;
  std::vector<int> counts(rays.size());
  std::vector<std::uint32_t> history(rays.size() * most, no_triangle);
  for (std::size_t round = 0; round < most; ++round) {
    const auto skipped = on_device(history);
    const std::vector<Hit> hits =
        fired(scene, volume, rays,
              {.orientation = orientation, .history = skipped, .precision = precision});
    if (count_misses(hits) == hits.size()) {
      break;
    }
    for (std::size_t i = 0; i < hits.size(); ++i) {
      history[i * most + round] = hits[i].triangle;
      counts[i] += hits[i].triangle != no_triangle ? 1 : 0;
    }
  }
  return counts;
}

std::vector<Vec3> origins_of(const std::vector<Ray>& rays) {
  std::vector<Vec3> origins(rays.size());
  std::ranges::transform(rays, origins.begin(), &Ray::origin);
  return origins;
}

std::size_t count_misses(const std::vector<Hit>& hits) {
  return static_cast<std::size_t>(
      std::ranges::count_if(hits, [](const Hit& hit) { return !std::isfinite(hit.distance); }));
}

}  // namespace peakline::test
