#include "rays/contains.hpp"

#include <fmt/format.h>

#include <atomic>

#include "rays/axes.hpp"
#include "rays/brute_force.hpp"
#include "rays/models.hpp"
#include "rays/sample.hpp"
#include "rays/sources.hpp"
#include "rays/tally.hpp"
#include "suite.hpp"

namespace peakline::suite {
namespace {

/// Even a volume that fills its own box must have points outside it.
Box widened(const Box& box) {
  return {.low = box.low - 0.02 * box.extent(), .high = box.high + 0.02 * box.extent()};
}

}  // namespace

RayContains::RayContains(Case& setup)
    : model(model_of(setup)),
      volume(volume_of(setup)),
      answers(setup.output<std::uint8_t>(setup.size("points"))),
      setup_(&setup),
      boundary_(boundary_of(model, volume)),
      box_(widened(box_of(boundary_))) {
  require_closed(model, volume);
  rays = setup.input<Ray>(answers.size(), [&](std::size_t index) {
    return Ray{.origin = point_in(box_, index), .direction = isotropic_direction(index)};
  });
}

Mismatch RayContains::check(Stream& stream) const {
  if (Mismatch mismatch = check_all(stream)) {
    return mismatch;
  }
  const Sample sample(rays.size(), boundary_.size(), setup_->effort());
  const std::vector<Ray> asked = sample.fetch(stream, rays);
  const std::vector<std::uint8_t> answered = sample.fetch(stream, answers);
  const double error = allowed_error(model, Precision::f64);
  return sample.check([&](std::size_t i) -> Mismatch {
    const bool said_inside = answered[i] == 1;
    if (holds(boundary_, asked[i], error).value_or(said_inside) != said_inside) {
      return fmt::format("the point is {} the volume", said_inside ? "outside" : "inside");
    }
    return std::nullopt;
  });
}

Mismatch RayContains::check_all(Stream& stream) const {
  std::atomic<std::size_t> inside = 0;
  const auto count = [&](std::size_t first, std::span<const std::uint8_t> some) -> Mismatch {
    std::size_t sum = 0;
    for (std::size_t i = 0; i < some.size(); ++i) {
      if (some[i] > 1) {
        return fmt::format("query {}: {} is neither 0 nor 1", first + i, some[i]);
      }
      sum += some[i];
    }
    inside += sum;
    return std::nullopt;
  };
  if (Mismatch mismatch = check_ranges(stream, answers, count)) {
    return mismatch;
  }
  const auto ones = static_cast<double>(inside);
  const double share = ones / work().amount;
  const double expected = model.measure(volume).volume / box_.volume();
  setup_->counter("share_inside", share);
  if (!Tally{.sum = ones, .squares = ones}.agrees_with(expected, answers.size(), 1)) {
    return fmt::format("{:.5f} of the points are inside, but the volume fills {:.5f} of their box",
                       share, expected);
  }
  return std::nullopt;
}

void register_ray_contains(Registry& registry) {
  registry.benchmark<RayContains>("ray.contains")
      .summary("Whether a volume holds each of many points")
      .counts("a query")
      .tunes_library("points", {Backend::cuda, Backend::opencl})
      .axis(model_axis())
      .axis(volume_axis())
      .axis(count_axis(
          "points",
          {.quick = 20'000, .common = 100'000, .large = 20'000'000, .bytes_each = sizeof(Ray)}));
  for (const Backend backend : built_backends()) {
    registry.prepare<RayContains>(ours(backend), [](RayContains& job, Case& setup) {
      return [&job, scene = scene_of(setup)](Stream& stream) {
        contains(stream, scene, job.volume, job.rays, job.answers);
      };
    });
  }
}

}  // namespace peakline::suite
