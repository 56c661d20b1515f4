#include "rays/closest.hpp"

#include <fmt/format.h>

#include <atomic>

#include "rays/axes.hpp"
#include "rays/brute_force.hpp"
#include "rays/models.hpp"
#include "rays/sample.hpp"
#include "rays/sources.hpp"
#include "suite.hpp"

namespace peakline::suite {

RayClosest::RayClosest(Case& setup)
    : model(model_of(setup)),
      volume(volume_of(setup)),
      distances(setup.output<double>(setup.size("points"))),
      setup_(&setup),
      boundary_(boundary_of(model, volume)) {
  const Span<Vec3> all = setup.scratch<Vec3>(distances.size());
  spread_through_volume(setup, box_of(boundary_), all.size(),
                        [&](std::size_t first, std::span<const Vec3> some) {
                          upload(setup.stream(), some, all.subspan(first, some.size()));
                        });
  points = all;
}

Mismatch RayClosest::check(Stream& stream) const {
  if (Mismatch mismatch = check_all(stream)) {
    return mismatch;
  }
  constexpr std::size_t cost_in_ray_trials = 3;
  const Sample sample(points.size(), cost_in_ray_trials * boundary_.size(), setup_->effort());
  const std::vector<Vec3> asked = sample.fetch(stream, points);
  const std::vector<double> answered = sample.fetch(stream, distances);
  const double error = allowed_error(model, promise.precision);
  return sample.check([&](std::size_t i) -> Mismatch {
    const double expected = nearest_distance(boundary_, asked[i]);
    if (std::abs(answered[i] - expected) > error) {
      return fmt::format("the distance is {}, not {}", answered[i], expected);
    }
    return std::nullopt;
  });
}

Mismatch RayClosest::check_all(Stream& stream) const {
  const double farthest = box_of(boundary_).diagonal();
  std::atomic<double> total = 0;
  const auto add = [&](std::size_t first, std::span<const double> some) -> Mismatch {
    double sum = 0;
    for (std::size_t i = 0; i < some.size(); ++i) {
      if (const bool is_possible = some[i] >= 0 && some[i] <= farthest; !is_possible) {
        return fmt::format("query {}: {} is no distance within the volume", first + i, some[i]);
      }
      sum += some[i];
    }
    total += sum;
    return std::nullopt;
  };
  Mismatch mismatch = check_ranges(stream, distances, add);
  if (!mismatch) {
    setup_->counter("mean_distance", total / work().amount);
  }
  return mismatch;
}

void register_ray_closest(Registry& registry) {
  registry.benchmark<RayClosest>("ray.closest")
      .summary("The distance from each of many points to a volume's boundary")
      .counts("a query")
      .tunes_library("points", {Backend::cuda, Backend::opencl})
      .axis(model_axis())
      .axis(volume_axis())
      .axis(count_axis(
          "points",
          {.quick = 2'000, .common = 10'000, .large = 2'000'000, .bytes_each = sizeof(Vec3)}));
  for (const Backend backend : built_backends()) {
    registry.prepare<RayClosest>(ours(backend), [](RayClosest& job, Case& setup) {
      return [&job, scene = scene_of(setup)](Stream& stream) {
        closest(stream, scene, job.volume, job.points, job.distances);
        job.promise = {};
      };
    });
  }
}

}  // namespace peakline::suite
