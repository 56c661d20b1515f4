#include "suite.hpp"

// The peaks come first: the others are stated as shares of them.
void peakline_register(peakline::Registry& registry) {
  peakline::suite::register_fma(registry);
  peakline::suite::register_bandwidth(registry);
  peakline::suite::register_launch(registry);
  peakline::suite::register_sweeps(registry);
  peakline::suite::register_latency(registry);
  peakline::suite::register_transfer(registry);
  peakline::suite::register_host_triad(registry);
  peakline::suite::register_gemm(registry);
  peakline::suite::register_roofline(registry);
  peakline::suite::register_reduce(registry);
  peakline::suite::register_scan(registry);
  peakline::suite::register_transform_reduce(registry);
  peakline::suite::register_compact(registry);
  peakline::suite::register_is_heap(registry);
  peakline::suite::register_sort(registry);
  peakline::suite::register_top_k(registry);
  peakline::suite::register_fft(registry);
  peakline::suite::register_lu(registry);
  peakline::suite::register_pieces(registry);
  peakline::suite::register_alloc(registry);
  peakline::suite::register_ladder(registry);
  peakline::suite::register_md5(registry);
  peakline::suite::register_md5_search(registry);
  peakline::suite::register_julia(registry);
  peakline::suite::register_ray_fire(registry);
  peakline::suite::register_ray_build(registry);
  peakline::suite::register_ray_contains(registry);
  peakline::suite::register_ray_closest(registry);
  peakline::suite::register_ray_track(registry);
}
