#include "runtime/cpu/threads.hpp"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <vector>

#include "runtime/cpu/control_group.hpp"

namespace peakline {

unsigned cpu::thread_count() {
  static const unsigned count = [] {
    // OpenMP knows the affinity that the process started with, even after binding this thread.
    const int allowed =
        std::min({omp_get_num_procs(), omp_get_max_threads(), omp_get_thread_limit()});
    const double quota = detail::ControlGroup().cpu_quota().value_or(allowed);
    return static_cast<unsigned>(std::clamp(quota, 1.0, static_cast<double>(allowed)));
  }();
  return count;
}

void cpu::parallel_for(std::size_t count,
                       const std::function<void(std::size_t, std::size_t)>& body) {
  detail::run_team(count, [&](std::size_t thread, std::size_t threads) {
    const auto start_of = [&](std::size_t share) {
      return count / threads * share + std::min(share, count % threads);
    };
    body(start_of(thread), start_of(thread + 1));
  });
}

void detail::run_team(std::size_t most, const std::function<void(std::size_t, std::size_t)>& body) {
  if (most == 1) {
    body(0, 1);
  }
  if (most <= 1) {
    return;
  }
  std::exception_ptr failure;
  // Always the whole team: libgomp ends the threads that a smaller one leaves out.
#pragma omp parallel num_threads(cpu::thread_count())
  {
    const auto thread = static_cast<std::size_t>(omp_get_thread_num());
    const std::size_t threads = std::min(most, static_cast<std::size_t>(omp_get_num_threads()));
    try {
      if (thread < threads) {
        body(thread, threads);
      }
    } catch (...) {
#pragma omp critical(peakline_team_failure)
      failure = std::current_exception();
    }
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

void detail::for_each_in_turn(std::size_t count, const std::function<void(std::size_t)>& body) {
  std::atomic<std::size_t> next = 0;
  run_team(count, [&](std::size_t /*thread*/, std::size_t /*threads*/) {
    for (std::size_t index = next++; index < count; index = next++) {
      body(index);
    }
  });
}

void detail::unbind_first_thread() {
  cpu_set_t all;
  CPU_ZERO(&all);
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> cpus(static_cast<std::size_t>(omp_get_place_num_procs(place)));
    omp_get_place_proc_ids(place, cpus.data());
    for (const int id : cpus) {
      CPU_SET(static_cast<std::size_t>(id), &all);
    }
  }
  if (CPU_COUNT(&all) > 0) {
    sched_setaffinity(0, sizeof all, &all);
  }
}

void detail::bind_team() {
  cpu_set_t allowed;
  if (omp_get_proc_bind() != omp_proc_bind_false ||
      sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
    return;
  }
  std::vector<std::size_t> cpus;
  for (std::size_t id = 0; id < CPU_SETSIZE; ++id) {
    if (CPU_ISSET(id, &allowed)) {
      cpus.push_back(id);
    }
  }
  // With fewer threads than CPUs, only the scheduler knows which CPUs are free.
  if (cpus.size() != cpu::thread_count()) {
    return;
  }
  run_team(cpus.size(), [&](std::size_t thread, std::size_t /*threads*/) {
    // The first thread stays unbound: a peer's thread pool would inherit its single CPU.
    if (thread != 0) {
      cpu_set_t own;
      CPU_ZERO(&own);
      CPU_SET(cpus[thread], &own);
      sched_setaffinity(0, sizeof own, &own);
    }
  });
}

}  // namespace peakline
