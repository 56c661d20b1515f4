#include "results/contention.hpp"

#include <algorithm>
#include <cmath>

#include "results/sensed.hpp"

namespace peakline::detail {
namespace {

constexpr const char* cpu_wait_counter = "cpu_wait_share";

}  // namespace

void note_cpu_wait(Result& result, double share) {
  constexpr double least_noted = 0.05;
  if (share >= least_noted) {
    result.flags.emplace_back("contended");
    set(result.counters, cpu_wait_counter, share);
  }
}

double cpu_wait(const Result& result) {
  const double share = sensed::number(result.counters, cpu_wait_counter).value_or(0);
  return share > 0 ? std::min(share, 1.0) : 0;
}

double most_log_slowdown(double cpu_wait) {
  // When waiting is most of the time, the rest is too small a difference to trust.
  constexpr double most_trusted = 0.75;
  constexpr double any_slowdown = 1e4;
  return cpu_wait <= most_trusted ? -std::log1p(-cpu_wait) : std::log(any_slowdown);
}

}  // namespace peakline::detail
