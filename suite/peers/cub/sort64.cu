#include "peers/cub/sort.cuh"
#include "peers/cub/top_k.cuh"

void peakline_register([[maybe_unused]] peakline::Registry& registry) {
#ifndef PEAKLINE_FEW_PEER_TYPES
  const peakline::Types<std::uint64_t, std::int64_t, double> types;
  peakline::suite::register_cub_sorts<std::uint32_t>(registry, types);
  peakline::suite::register_cub_top_k(registry, types);
#endif
}
