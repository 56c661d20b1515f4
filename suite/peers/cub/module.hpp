#pragma once

#include <peakline/benchmark.hpp>

namespace peakline::suite {

void register_cub_reduce(Registry& registry);
void register_cub_transform_reduce(Registry& registry);
void register_cub_scan(Registry& registry);
void register_cub_arg_reduce(Registry& registry);
void register_cub_compact(Registry& registry);
void register_cub_is_heap(Registry& registry);
void register_cub_pieces(Registry& registry);

}  // namespace peakline::suite
