#pragma once

#include <cstddef>
#include <functional>
#include <peakline/cpu.hpp>

namespace peakline::detail {

/// Calls `body(thread, threads)` on a team of at most `most` threads; rethrows what it throws.
/// Inside another parallel region the team may be one thread.
void run_team(std::size_t most, const std::function<void(std::size_t, std::size_t)>& body);

/// Calls `body(index)` for each index under `count`, on whichever thread is free next.
void for_each_in_turn(std::size_t count, const std::function<void(std::size_t)>& body);

/// Binds the team's other threads to CPUs of their own, so that they stay beside the pages that
/// they touched first. For a process that measures: a library must not bind its host's threads.
void bind_team();

/// With OMP_PROC_BIND, OpenMP binds a process's first thread to one CPU as it starts, and a child
/// would inherit only that one. This gives the thread all of OpenMP's CPUs again.
void unbind_first_thread();

}  // namespace peakline::detail
