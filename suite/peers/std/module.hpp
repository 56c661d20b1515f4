#pragma once

#include <cstdint>
#include <peakline/benchmark.hpp>

namespace peakline::suite {

/// The parallel algorithms compile slowly, so beyond reduce and scan they take these types alone.
using ParallelTypes = Types<std::int32_t, std::int64_t, float>;

void register_standard_peer(Registry& registry);
void register_parallel_selections(Registry& registry, const Implementation& library);

}  // namespace peakline::suite
