#include "rays/build.hpp"

#include <fmt/format.h>

#include "rays/axes.hpp"
#include "rays/brute_force.hpp"
#include "rays/models.hpp"
#include "rays/sample.hpp"
#include "rays/sources.hpp"
#include "sizes.hpp"
#include "suite.hpp"

namespace peakline::suite {
namespace {

/// A ray from nearby that leaves through the middle of a random triangle, so that thin and small
/// volumes are hit as often as large ones.
Ray aimed_ray(const Boundary& boundary, double range, std::size_t index) {
  const Facet& facet = boundary[random_bits(index) % boundary.size()];
  const Vec3 either_way = isotropic_direction(index);
  const Vec3 outward = std::copysign(1.0, dot(either_way, facet.normal())) * either_way;
  return {.origin = 1.0 / 3 * (facet.a + facet.b + facet.c) - range * outward,
          .direction = outward};
}

std::vector<Hit> fire_from_host(Stream& stream, const Scene& scene, std::int32_t volume,
                                std::span<const Ray> rays) {
  const Buffer<Ray> on_device(stream.device(), rays.size());
  const Buffer<Hit> hits(stream.device(), rays.size());
  upload<Ray>(stream, rays, on_device);
  fire(stream, scene, volume, on_device, hits);
  return download<Hit>(stream, hits);
}

void build(RayBuild& job, Stream& stream) {
  // The work is the host's, so a device's clock sees it only if it has already started.
  stream.synchronize();
  const Scene scene(job.model, stream.device());
  job.built = {.fire = [scene](Stream& on, std::int32_t volume,
                               auto rays) { return fire_from_host(on, scene, volume, rays); },
               .bytes = scene.size_bytes(),
               .promise = {}};
}

std::vector<Value> default_models(const DeviceInfo& device, Effort effort) {
  if (effort == Effort::full) {
    return {"tokamak:0.1", "tokamak"};
  }
  return {effort == Effort::quick || has_few_threads(device) ? "tokamak:0.05" : "tokamak"};
}

}  // namespace

RayBuild::RayBuild(Case& setup) : model(model_of(setup)), setup_(&setup) {
  setup.counter("triangles", static_cast<std::int64_t>(model.mesh().triangles.size()));
  setup.restore_with([this](Stream& /*stream*/) { built.reset(); });
}

Mismatch RayBuild::check(Stream& stream) const {
  if (!built) {
    return "nothing was built";
  }
  const Built& trees = *built;
  setup_->counter("bytes_per_triangle", static_cast<double>(trees.bytes) / work().amount);
  const double error = allowed_error(model, trees.promise.precision);
  std::vector<std::int32_t> volumes{complement};
  for (const Volume& volume : model.mesh().volumes) {
    volumes.push_back(volume.id);
  }
  for (const std::int32_t volume : volumes) {
    if (const Mismatch mismatch = check_volume(stream, trees, volume, error)) {
      return fmt::format("in volume {}, {}", volume, *mismatch);
    }
  }
  return std::nullopt;
}

Mismatch RayBuild::check_volume(Stream& stream, const Built& trees, std::int32_t volume,
                                double error) const {
  const Boundary boundary = boundary_of(model, volume);
  if (boundary.empty()) {
    return std::nullopt;
  }
  // Over all the volumes, each triangle is tried from both its sides.
  const Sample sample(64, 2 * model.mesh().triangles.size(), setup_->effort());
  const double range = box_of(boundary).diagonal() / 8;
  std::vector<Ray> rays(sample.size());
  for (std::size_t i = 0; i < rays.size(); ++i) {
    rays[i] = aimed_ray(boundary, range, i);
  }
  const std::vector<Hit> hits = trees.fire(stream, volume, rays);
  return sample.check(
      [&](std::size_t i) { return check_exit(boundary, rays[i], hits.at(i), error); });
}

void register_ray_build(Registry& registry) {
  registry.benchmark<RayBuild>("ray.build")
      .summary("The trees of a model's volumes, built and put on the device")
      .counts("a triangle")
      .axis(model_axis().defaults(default_models));
  for (const Backend backend : firing_backends()) {
    registry.implement<RayBuild>(ours(backend), build);
  }
}

}  // namespace peakline::suite
