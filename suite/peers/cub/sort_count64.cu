#include "peers/cub/sort.cuh"

void peakline_register(peakline::Registry& registry) {
  const peakline::Types<std::uint32_t, std::int32_t, float, std::uint64_t> types;
  peakline::suite::register_cub_sorts<std::uint64_t>(registry, types);
}
