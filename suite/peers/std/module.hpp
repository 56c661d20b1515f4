#pragma once

#include <peakline/benchmark.hpp>

namespace peakline::suite {

void register_standard_peer(Registry& registry);

}  // namespace peakline::suite
