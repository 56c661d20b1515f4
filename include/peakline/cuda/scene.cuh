#pragma once

#include <cuda_runtime.h>

#include <peakline/detail/rays/scalar_tracer.cuh>
#include <peakline/scene.hpp>

namespace peakline {

namespace detail {
/// Throws InvalidArgument unless the scene is on a CUDA device.
[[nodiscard]] rays::SceneView cuda_view_of(const Scene& scene);
}  // namespace detail

namespace cu {

/// The queries of <peakline/scene.hpp>, in f64, for one thread of your own kernel. Pass it by
/// value, and keep the Scene alive while the kernel runs. Bad input gets what the batched calls
/// give it.
class DeviceScene {
 public:
  explicit DeviceScene(const Scene& scene) : view_(detail::cuda_view_of(scene)) {}

  /// The triangles in `history` are skipped.
  [[nodiscard]] __device__ Hit fire(std::int32_t volume, const Ray& ray, double limit = INFINITY,
                                    Orientation orientation = Orientation::exiting,
                                    const std::uint32_t* history = nullptr,
                                    std::uint32_t history_length = 0) const {
    return Tracer::fire(&view_, volume, ray,
                        {static_cast<int>(orientation), limit, history, history_length}, false);
  }

  [[nodiscard]] __device__ bool contains(std::int32_t volume, const Ray& ray) const {
    return Tracer::contains(&view_, volume, ray);
  }

  [[nodiscard]] __device__ std::int32_t find_volume(const Ray& ray) const {
    return Tracer::find_volume(&view_, ray);
  }

  [[nodiscard]] __device__ double closest(std::int32_t volume, const Vec3& point) const {
    return Tracer::closest(&view_, volume, point);
  }

  /// The volume on the other side of one of `volume`'s surfaces; -1 for any other surface.
  [[nodiscard]] __device__ std::int32_t next_volume(std::int32_t volume,
                                                    std::int32_t surface) const {
    const detail::rays::Row* sides = Tracer::find_row(view_.surfaces, view_.surface_count, surface);
    if (sides == nullptr || (sides->first != volume && sides->second != volume)) {
      return detail::rays::unknown_volume;
    }
    return sides->first == volume ? sides->second : sides->first;
  }

  /// The unit normal that points out of `volume` at a hit on it, which must not be a miss.
  [[nodiscard]] __device__ Vec3 normal(std::int32_t volume, const Hit& hit) const {
    const Tracer::Facet* facet = Tracer::facet_at(&view_, hit.triangle);
    const Vec3 first = Tracer::corner_of(facet, 0);
    const Vec3 across = Tracer::cross_product(Tracer::minus(Tracer::corner_of(facet, 1), first),
                                              Tracer::minus(Tracer::corner_of(facet, 2), first));
    const double length = sqrt(Tracer::dot_product(across, across));
    const bool is_forward =
        Tracer::find_row(view_.surfaces, view_.surface_count, hit.surface)->first == volume;
    const double factor = length == 0 ? 0 : (is_forward ? 1 : -1) / length;
    return {across.x * factor, across.y * factor, across.z * factor};
  }

 private:
  using Tracer = detail::rays::ScalarTracer<double>;

  detail::rays::SceneView view_;
};

}  // namespace cu
}  // namespace peakline
