#pragma once

#include <peakline/benchmark.hpp>

namespace peakline::suite {

void register_thrust_sums(Registry& registry);
void register_thrust_selections(Registry& registry);

}  // namespace peakline::suite
