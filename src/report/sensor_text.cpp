#include "report/sensor_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <initializer_list>

#include "results/sensed.hpp"
#include "support/units.hpp"

namespace peakline::detail {
namespace {

/// "40", "40 to 52", or nothing.
std::string range_of_readings(const std::vector<const Result*>& results,
                              std::initializer_list<const char*> counters, double unit) {
  std::vector<double> values;
  for (const Result* result : results) {
    for (const char* counter : counters) {
      if (const auto value = sensed::number(result->counters, counter)) {
        values.push_back(*value / unit);
      }
    }
  }
  if (values.empty()) {
    return {};
  }
  const std::string least = fmt::format("{:.0f}", std::ranges::min(values));
  const std::string most = fmt::format("{:.0f}", std::ranges::max(values));
  return least == most ? least : least + " to " + most;
}

}  // namespace

std::string power_text(const Result& result) {
  const auto watts = sensed::number(result.counters, sensed::watts);
  return watts ? format_rate(*watts, "W") : "";
}

std::string per_joule_text(const Result& result) {
  const auto work = sensed::number(result.counters, sensed::work_per_joule);
  if (!work || !result.rate) {
    return {};
  }
  const std::string& unit = result.rate->unit;
  return format_rate(
      *work, unit.ends_with("/s") ? unit.substr(0, unit.size() - 1) + 'J' : unit + " per W");
}

std::string energy_caveat(const Result& result) {
  const sensed::Words extras = sensed::words(result.counters, sensed::energy_includes);
  return extras.empty() ? "" : "energy includes " + sensed::spoken(extras);
}

std::string state_text(const std::vector<const Result*>& results) {
  std::vector<std::string> parts;
  const auto add = [&](const char* before, const std::string& range, const char* after) {
    if (!range.empty()) {
      parts.push_back(before + range + after);
    }
  };
  add("core ", range_of_readings(results, {sensed::core_clock, sensed::load_clock}, 1e6), " MHz");
  add("memory ", range_of_readings(results, {sensed::memory_clock}, 1e6), " MHz");
  add("", range_of_readings(results, {sensed::temperature}, 1), " °C");
  sensed::Words reasons;
  for (const Result* result : results) {
    reasons.merge(sensed::words(result->counters, sensed::throttle_reasons));
    reasons.merge(sensed::words(result->counters, sensed::load_throttle_reasons));
  }
  add("throttled by ", sensed::spoken(reasons), "");
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace peakline::detail
