#include "harness/sensors/energy_plan.hpp"

namespace peakline::detail {
namespace {

constexpr double most_seconds_for_largest = 12;
constexpr LoadLength brief_load{.settling_seconds = 0.01, .seconds = 0.1};
constexpr LoadLength thorough_load{.settling_seconds = 0.3, .seconds = 0.5};

}  // namespace

EnergyPlan::EnergyPlan(const std::vector<PlannedCase>& cases, const Request& request,
                       Sensors& sensors)
    : energy_(request.method.energy) {
  if (energy_ == Energy::by_effort) {
    energy_ = request.selection.effort == Effort::quick ? Energy::none : Energy::largest;
  }
  if (energy_ == Energy::none || !sensors.joules()) {
    energy_ = Energy::none;
    return;
  }
  for (const std::size_t index : largest_cases(cases)) {
    if (!cases[index].benchmark->is_latency) {
      largest_.insert(index);
    }
  }
}

std::optional<CaseLoad> EnergyPlan::load_for(std::size_t index) const {
  if (energy_ == Energy::all) {
    return CaseLoad{.length = thorough_load, .is_for_all = true};
  }
  if (energy_ == Energy::largest && largest_.contains(index) &&
      seconds_spent_ < most_seconds_for_largest) {
    return CaseLoad{.length = brief_load, .is_for_all = false};
  }
  return std::nullopt;
}

void EnergyPlan::charge(const std::vector<Result>& results) {
  bool was_loaded = false;
  bool has_power = false;
  for (const Result& result : results) {
    const auto seconds = sensed::number(result.counters, sensed::load_seconds);
    seconds_spent_ += seconds.value_or(0);
    was_loaded = was_loaded || seconds;
    has_power = has_power || find(result.counters, sensed::watts) != nullptr;
  }
  // A virtual machine may show a counter that never moves.
  if (was_loaded && !has_power && energy_ == Energy::largest) {
    energy_ = Energy::none;
  }
}

}  // namespace peakline::detail
