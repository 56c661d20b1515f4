#pragma once

#include <cstddef>
#include <functional>

namespace peakline::cpu {

/// The threads that CPU work runs on: the least of this process's CPU affinity, its control
/// group's quota and OMP_NUM_THREADS.
[[nodiscard]] unsigned thread_count();

/// Calls `body(first, last)` on each thread, with contiguous shares of [0, count) in thread order.
/// A CPU Buffer's pages are first touched in the same shares. Rethrows what `body` throws.
void parallel_for(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body);

}  // namespace peakline::cpu
