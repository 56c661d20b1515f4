#pragma once

#include <peakline/benchmark.hpp>

namespace peakline::suite {

#ifdef PEAKLINE_HAS_CUDA
inline constexpr bool has_cuda = true;
#else
inline constexpr bool has_cuda = false;
#endif

[[nodiscard]] inline Implementation ours(Backend backend) {
  return {
      .name = "peakline", .backend = backend, .role = Role::own, .version = std::string(version())};
}

[[nodiscard]] inline std::vector<Backend> built_backends() {
  if (has_cuda) {
    return {Backend::cpu, Backend::cuda, Backend::opencl};
  }
  return {Backend::cpu, Backend::opencl};
}

/// Vulkan offers `fire` and `occluded` alone. A build without it has no such device to run on.
[[nodiscard]] inline std::vector<Backend> firing_backends() {
  std::vector<Backend> backends = built_backends();
  backends.push_back(Backend::vulkan);
  return backends;
}

void register_fma(Registry& registry);
void register_bandwidth(Registry& registry);
void register_launch(Registry& registry);
void register_sweeps(Registry& registry);
void register_latency(Registry& registry);
void register_transfer(Registry& registry);
void register_host_triad(Registry& registry);
void register_gemm(Registry& registry);
void register_roofline(Registry& registry);
void register_reduce(Registry& registry);
void register_scan(Registry& registry);
void register_transform_reduce(Registry& registry);
void register_compact(Registry& registry);
void register_is_heap(Registry& registry);
void register_sort(Registry& registry);
void register_top_k(Registry& registry);
void register_fft(Registry& registry);
void register_lu(Registry& registry);
void register_pieces(Registry& registry);
void register_alloc(Registry& registry);
void register_ladder(Registry& registry);
void register_md5(Registry& registry);
void register_md5_search(Registry& registry);
void register_julia(Registry& registry);
void register_ray_fire(Registry& registry);
void register_ray_build(Registry& registry);
void register_ray_contains(Registry& registry);
void register_ray_closest(Registry& registry);
void register_ray_track(Registry& registry);

}  // namespace peakline::suite
