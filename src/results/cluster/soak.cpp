#include "results/cluster/soak.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "results/cluster/spread.hpp"
#include "results/sensed.hpp"
#include "results/statistics.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

constexpr const char* laps_counter = "soak_laps";
constexpr const char* faulty_laps_counter = "soak_faulty_laps";
constexpr const char* throttled_laps_counter = "soak_throttled_laps";
constexpr const char* drift_counter = "soak_drift";

std::int64_t count_up(Fields& counters, const char* name, double more) {
  const auto total = static_cast<std::int64_t>(sensed::number(counters, name).value_or(0) + more);
  if (total > 0) {
    set(counters, name, total);
  }
  return total;
}

void add_lap_readings(Fields& counters, const Fields& lap, std::int64_t laps) {
  const auto fold = [&](const char* name, auto combine) {
    if (const auto now = sensed::number(lap, name)) {
      const auto before = sensed::number(counters, name);
      set(counters, name, before && laps > 1 ? combine(*before, *now) : *now);
    }
  };
  const auto sum = [](double before, double now) { return before + now; };
  const auto most = [](double before, double now) { return std::max(before, now); };
  const auto mean_of = [&](double before, double now) {
    return before + (now - before) / static_cast<double>(laps);
  };
  for (const char* name : {sensed::ecc_corrected, sensed::ecc_uncorrected, sensed::load_seconds}) {
    fold(name, sum);
  }
  for (const char* name : {sensed::watts, sensed::load_rate}) {
    fold(name, mean_of);
  }
  fold(sensed::temperature, most);
  fold(sensed::other_processes, most);
  fold(sensed::load_clock, [](double before, double now) { return std::min(before, now); });
  sensed::add_words(counters, sensed::load_throttle_reasons,
                    sensed::words(lap, sensed::load_throttle_reasons));
}

/// A lap may have calibrated itself to another amount of work, so its rate gives its time.
void add_lap_figure(Result& soak, Seconds& seconds, Rate& rate, double lap_rate) {
  const double work = rate.value * seconds.median;
  seconds.samples.push_back(work / lap_rate);
  const MedianEstimate estimate = estimate_median(seconds.samples);
  seconds.median = estimate.median;
  seconds.ci_low = estimate.low;
  seconds.ci_high = estimate.high;
  seconds.mean = mean(seconds.samples);
  if (soak.limit) {
    soak.limit->fraction *= work / seconds.median / rate.value;
  }
  rate.value = work / seconds.median;
  if (const auto watts = sensed::number(soak.counters, sensed::watts)) {
    set(soak.counters, sensed::work_per_joule, work / seconds.mean / *watts);
    set(soak.counters, sensed::joules, *watts * seconds.mean);
  }
  if (const auto third = std::max<std::ptrdiff_t>(1, std::ssize(seconds.samples) / 3);
      seconds.samples.size() > 1) {
    const std::vector<double>& laps = seconds.samples;
    set(soak.counters, drift_counter,
        median({laps.begin(), laps.begin() + third}) / median({laps.end() - third, laps.end()}) -
            1);
  }
}

}  // namespace

void add_lap(Result& soak, const Result& lap) {
  if (soak.status == Status::skipped || soak.benchmark.empty()) {
    soak = lap;
    if (soak.seconds) {
      soak.seconds->samples.clear();
    }
  }
  if (lap.status == Status::skipped) {
    return;
  }
  const std::int64_t laps = count_up(soak.counters, laps_counter, 1);
  const std::int64_t faulty =
      count_up(soak.counters, faulty_laps_counter, lap.status == Status::ok ? 0 : 1);
  const std::int64_t throttled =
      count_up(soak.counters, throttled_laps_counter,
               find(lap.counters, sensed::load_throttle_reasons) != nullptr ? 1 : 0);
  add_lap_readings(soak.counters, lap.counters, laps);
  if (lap.status > soak.status) {
    reject(soak, lap.status, lap.reason);
  }
  if (soak.status != Status::ok) {
    std::erase_if(soak.counters, [](const auto& counter) {
      return sensed::is_figure_of_merit(counter.first) || counter.first == drift_counter;
    });
  }
  if (soak.seconds && soak.rate && lap.rate) {
    add_lap_figure(soak, *soak.seconds, *soak.rate, lap.rate->value);
  }

  soak.remark = counted(static_cast<std::size_t>(laps), "lap");
  soak.remark += faulty > 0 ? fmt::format(", {} faulty", faulty) : "";
  soak.remark += throttled > 0 ? fmt::format(", {} throttled", throttled) : "";
  if (const auto drift = soak_drift(soak)) {
    soak.remark += fmt::format(", drift {:+.1f}%", 100 * *drift);
  }
}

std::optional<double> soak_drift(const Result& soak) {
  return sensed::number(soak.counters, drift_counter);
}

std::vector<Finding> find_drift(const Run& run, double tolerance) {
  std::multimap<double, const Result*> worst_first;
  for (const Result& result : run.results) {
    if (const double drift = soak_drift(result).value_or(0); drift < -tolerance) {
      worst_first.emplace(drift, &result);
    }
  }
  std::vector<Finding> findings;
  std::set<std::string_view> named;
  for (const auto& [drift, result] : worst_first) {
    if (named.insert(result->device).second) {
      findings.push_back({.kind = "drift",
                          .device = result->device,
                          .text = fmt::format("{} lost {:.0f}% of its speed during the soak",
                                              result_title(*result), -100 * drift),
                          .advice = "Look for poor cooling, or other work on the machine."});
    }
  }
  return findings;
}

}  // namespace peakline::detail
