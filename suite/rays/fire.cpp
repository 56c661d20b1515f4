#include "rays/fire.hpp"

#include <fmt/format.h>

#include <atomic>
#include <sstream>

#include "rays/axes.hpp"
#include "rays/brute_force.hpp"
#include "rays/models.hpp"
#include "rays/sample.hpp"
#include "rays/sources.hpp"
#include "suite.hpp"

namespace peakline::suite {
namespace {

Vec3 parse_point(const std::string& text) {
  Vec3 point{};
  char first = 0;
  char second = 0;
  std::istringstream in(text);
  in >> point.x >> first >> point.y >> second >> point.z;
  if (in.fail() || !in.eof() || first != ':' || second != ':') {
    throw InvalidArgument(fmt::format("origin takes x:y:z, such as 180:250:-27, not '{}'", text));
  }
  return point;
}

/// One spelling for each point, so that 1:2:3 and 1.0:2:3 are one case.
Value respelled_point(const Value& text) {
  const Vec3 point = parse_point(std::get<std::string>(text));
  return fmt::format("{}:{}:{}", point.x, point.y, point.z);
}

}  // namespace

RayFire::RayFire(Case& setup)
    : model(model_of(setup)),
      volume(volume_of(setup)),
      precision(setup.text("precision") == "f32" ? Precision::f32 : Precision::f64),
      hits(setup.output<Hit>(setup.size("rays"))),
      setup_(&setup),
      boundary_(boundary_of(model, volume)) {
  rays = setup.text("source") == "point" ? rays_from_point() : rays_from_volume();
  setup.counter("triangles", static_cast<std::int64_t>(boundary_.size()));
}

Span<const Ray> RayFire::rays_from_point() const {
  const Vec3 origin = parse_point(setup_->text("origin"));
  const Ray probe{.origin = origin, .direction = isotropic_direction(0)};
  if (model.measure(volume).open_edges == 0 &&
      !holds(boundary_, probe, allowed_error(model, Precision::f64)).value_or(false)) {
    throw InvalidArgument(
        fmt::format("{} is not inside volume {}; give -a origin=X:Y:Z or -a source=volume",
                    setup_->text("origin"), volume));
  }
  return setup_->input<Ray>(hits.size(), [&](std::size_t index) {
    return Ray{.origin = origin, .direction = isotropic_direction(index)};
  });
}

Span<const Ray> RayFire::rays_from_volume() const {
  const Span<Ray> all = setup_->scratch<Ray>(hits.size());
  std::vector<Ray> staging;
  const auto take = [&](std::size_t first, std::span<const Vec3> origins) {
    upload_each(setup_->stream(), all.subspan(first, origins.size()), staging, [&](std::size_t i) {
      // Counted from the far end, so that no direction shares an index with any origin.
      return Ray{.origin = origins[i], .direction = isotropic_direction(~(first + i))};
    });
  };
  spread_through_volume(*setup_, box_of(boundary_), all.size(), take);
  return all;
}

Mismatch RayFire::check(Stream& stream) const {
  if (Mismatch mismatch = check_all(stream)) {
    return mismatch;
  }
  if (precision == Precision::f32 && setup_->device().backend == Backend::vulkan) {
    count_errors_against_f64(stream);
  }
  const Sample sample(rays.size(), boundary_.size(), setup_->effort());
  const std::vector<Ray> asked = sample.fetch(stream, rays);
  const std::vector<Hit> answered = sample.fetch(stream, hits);
  const double error = allowed_error(model, promise.precision);
  return sample.check(
      [&](std::size_t i) { return check_exit(boundary_, asked[i], answered[i], error); });
}

Mismatch RayFire::check_all(Stream& stream) const {
  std::vector<std::int32_t> surface_of(model.mesh().triangles.size());
  for (const Facet& facet : boundary_) {
    surface_of[facet.triangle] = facet.surface;
  }
  std::atomic<std::size_t> misses = 0;
  std::atomic<double> total = 0;
  const auto tally = [&](std::size_t first, std::span<const Hit> some) -> Mismatch {
    double sum = 0;
    for (std::size_t i = 0; i < some.size(); ++i) {
      const auto [distance, surface, triangle] = some[i];
      if (distance == HUGE_VAL && surface == 0 && triangle == no_triangle) {
        ++misses;
      } else if (distance >= 0 && distance < HUGE_VAL && surface != 0 &&
                 triangle < surface_of.size() && surface_of[triangle] == surface) {
        sum += distance;
      } else {
        return fmt::format("query {}: distance {}, surface {}, triangle {} is no hit on volume {}",
                           first + i, distance, surface, triangle, volume);
      }
    }
    total += sum;
    return std::nullopt;
  };
  if (Mismatch mismatch = check_ranges(stream, hits, tally)) {
    return mismatch;
  }
  setup_->counter("misses", static_cast<std::int64_t>(misses));
  if (misses < hits.size()) {
    setup_->counter("mean_distance", total / static_cast<double>(hits.size() - misses));
  }
  if (misses != 0 && promise.is_watertight && model.measure(volume).open_edges == 0) {
    return fmt::format("{} of {} rays are lost from closed volume {}", misses.load(), hits.size(),
                       volume);
  }
  // From an origin outside a leaky volume, every ray misses at a speed that means nothing.
  if (misses != 0) {
    setup_->remark(fmt::format("{}; {} of the rays miss", model_name_of(*setup_), misses.load()));
  }
  return std::nullopt;
}

/// Vulkan's f32 test is the driver's own, so what it costs in accuracy is measured on every ray.
void RayFire::count_errors_against_f64(Stream& stream) const {
  constexpr std::size_t piece = std::size_t{1} << 21U;
  const Scene scene = scene_of(*setup_);
  const Buffer<Hit> reference(stream.device(), std::min(piece, rays.size()));
  std::vector<Hit> exact(reference.size());
  std::vector<Hit> rough(reference.size());
  std::int64_t strays = 0;
  double worst = 0;
  for (std::size_t first = 0; first < rays.size(); first += piece) {
    const std::size_t count = std::min(piece, rays.size() - first);
    fire(stream, scene, volume, rays.subspan(first, count), reference.subspan(0, count));
    download(stream, reference.subspan(0, count), std::span(exact).first(count));
    download(stream, hits.subspan(first, count), std::span(rough).first(count));
    for (std::size_t i = 0; i < count; ++i) {
      if (rough[i].triangle != exact[i].triangle) {
        strays += rough[i].triangle != no_triangle ? 1 : 0;
      } else if (rough[i].triangle != no_triangle) {
        worst = std::max(worst, std::abs(rough[i].distance - exact[i].distance));
      }
    }
  }
  setup_->counter("worst_distance_error", worst);
  setup_->counter("other_triangle", strays);
}

void register_ray_fire(Registry& registry) {
  registry.benchmark<RayFire>("ray.fire")
      .summary("Where each of many isotropic rays leaves a volume")
      .counts("a ray", "rays/s")
      .tunes_library("rays", {Backend::cuda, Backend::opencl})
      .axis(model_axis())
      .axis(volume_axis())
      .axis(count_axis(
          "rays",
          {.quick = 100'000, .common = 2'000'000, .large = 80'000'000, .bytes_each = sizeof(Ray)}))
      .axis(Axis::choices("source", {"point", "volume"}))
      .axis(Axis::strings("origin", {"180:250:-27"}).identified_by(respelled_point))
      .axis(Axis::choices("precision", {"f64", "f32"}));
  for (const Backend backend : firing_backends()) {
    registry.prepare<RayFire>(ours(backend), [](RayFire& job, Case& setup) {
      return [&job, scene = scene_of(setup)](Stream& stream) {
        fire(stream, scene, job.volume, job.rays, job.hits, {.precision = job.precision});
        // In f32 an origin next to the wall can round to its other side.
        job.promise = {.precision = job.precision,
                       .is_watertight = job.precision == Precision::f64};
      };
    });
  }
}

}  // namespace peakline::suite
