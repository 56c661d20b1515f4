#pragma once

// Results that were measured while other work took the CPUs.

#include "results/record.hpp"

namespace peakline::detail {

/// Flags the result `contended` if its threads waited for a CPU for much of a typical sample.
void note_cpu_wait(Result& result, double share);

/// The share that was noted, or 0.
[[nodiscard]] double cpu_wait(const Result& result);

/// The logarithm of the most that such a wait can have multiplied the time by.
[[nodiscard]] double most_log_slowdown(double cpu_wait);

}  // namespace peakline::detail
