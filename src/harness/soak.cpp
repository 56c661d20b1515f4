#include "harness/soak.hpp"

#include <algorithm>

#include "harness/timers/timer.hpp"
#include "results/cluster/soak.hpp"

namespace peakline::detail {

// The steady clock is the same in every process of a machine.
Soak Soak::from_now(double seconds) { return {.seconds = seconds, .start = seconds_since({})}; }
double Soak::seconds_left() const { return start + seconds - seconds_since({}); }

std::vector<PlannedCase> soak_cases(const std::vector<PlannedCase>& cases) {
  std::vector<PlannedCase> chosen;
  for (const std::size_t index : largest_cases(cases)) {
    chosen.emplace_back(cases[index]).implementations.resize(1);
  }
  return chosen;
}

CaseLoad lap_load(const Soak& soak, std::size_t cases) {
  // Drift needs a few laps of each case, and the device rests while a lap is set up and checked.
  constexpr double fewest_laps = 4;
  constexpr double shortest = 0.05;
  constexpr double longest = 20;
  const double share = soak.seconds / (fewest_laps * static_cast<double>(cases));
  return {
      .length = {.settling_seconds = 0,
                 .seconds = std::clamp(std::min(share, soak.seconds_left()), shortest, longest)},
      .is_for_all = true};
}

Result as_lap(Result result) {
  result.mode = soak_mode;
  const auto rate = sensed::number(result.counters, sensed::load_rate);
  if (rate && result.rate && result.seconds) {
    const double seconds = result.seconds->median * result.rate->value / *rate;
    result.seconds = Seconds{.median = seconds,
                             .mean = seconds,
                             .ci_low = seconds,
                             .ci_high = seconds,
                             .samples = {seconds},
                             .throttled = {}};
    result.rate->value = *rate;
    result.stopped = "time";
  }
  return result;
}

}  // namespace peakline::detail
