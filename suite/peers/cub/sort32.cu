#include "peers/cub/sort.cuh"
#include "peers/cub/top_k.cuh"

void peakline_register(peakline::Registry& registry) {
#ifdef PEAKLINE_FEW_PEER_TYPES
  const peakline::Types<std::uint32_t> types;
#else
  const peakline::Types<std::uint32_t, std::int32_t, float> types;
#endif
  peakline::suite::register_cub_sorts<std::uint32_t>(registry, types);
  peakline::suite::register_cub_top_k(registry, types);
}
