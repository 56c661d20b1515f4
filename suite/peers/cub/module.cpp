#include "peers/cub/module.hpp"

void peakline_register(peakline::Registry& registry) {
  peakline::suite::register_cub_reduce(registry);
  peakline::suite::register_cub_transform_reduce(registry);
  peakline::suite::register_cub_scan(registry);
  peakline::suite::register_cub_arg_reduce(registry);
  peakline::suite::register_cub_compact(registry);
  peakline::suite::register_cub_is_heap(registry);
  peakline::suite::register_cub_pieces(registry);
}
