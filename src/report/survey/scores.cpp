#include "report/survey/scores.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "results/statistics.hpp"

namespace peakline::detail::report {
namespace {

Estimate enclosing(double value, double low, double high) {
  return {value, std::min(low, value), std::max(high, value)};
}

Estimate rate_estimate(const Rate& rate, const std::optional<Seconds>& seconds) {
  if (!rate.samples.empty()) {
    const MedianEstimate spread = estimate_median(rate.samples);
    return enclosing(rate.value, spread.low, spread.high);
  }
  if (seconds && seconds->ci_low > 0 && seconds->ci_high > 0 && rate.unit.ends_with("/s")) {
    return enclosing(rate.value, rate.value * seconds->median / seconds->ci_high,
                     rate.value * seconds->median / seconds->ci_low);
  }
  return {rate.value, rate.value, rate.value};
}

}  // namespace

std::optional<Estimate> estimate_of(const Reading& reading, const Measure& measure) {
  const Result& result = *reading.result;
  if (result.status == Status::ok && measure.is_time && result.seconds) {
    const Seconds& time = *result.seconds;
    return time.ci_high > 0 ? enclosing(time.median, time.ci_low, time.ci_high)
                            : Estimate{time.median, time.median, time.median};
  }
  if (result.status == Status::ok && !measure.is_time && result.rate) {
    return rate_estimate(*result.rate, result.seconds);
  }
  return std::nullopt;
}

bool is_comparable(double value) { return value > 1e-100 && value < 1e100; }

std::optional<Estimate> advantage(const Reading& reading, const Reading& other,
                                  const Measure& measure) {
  const bool is_higher = measure.better == Better::higher;
  const auto over = estimate_of(is_higher ? reading : other, measure);
  const auto under = estimate_of(is_higher ? other : reading, measure);
  if (!over || !under || !is_comparable(over->value) || !is_comparable(under->value)) {
    return std::nullopt;
  }
  return Estimate{over->value / under->value, over->low / under->high,
                  under->low > 0 ? over->high / under->low : HUGE_VAL};
}

std::vector<Reading> best_first(std::vector<Reading> readings, const Measure& measure) {
  std::multimap<double, Reading> ranked;
  for (const Reading& reading : readings) {
    const auto figure = estimate_of(reading, measure);
    const double sign = measure.better == Better::higher ? -1 : 1;
    ranked.emplace(figure ? sign * figure->value : HUGE_VAL, reading);
  }
  std::ranges::transform(ranked, readings.begin(), [](const auto& pair) { return pair.second; });
  return readings;
}

std::optional<Reading> lead_of(const std::vector<Reading>& readings, const Measure& measure) {
  const std::vector<Reading> ranked = best_first(readings, measure);
  for (const Reading& reading : ranked) {
    if (reading.result->role == Role::own) {
      return reading;
    }
  }
  return ranked.empty() ? std::nullopt : std::optional(ranked.front());
}

std::optional<Reading> lead_on(const CaseReadings& readings, std::size_t setup) {
  std::vector<Reading> here = readings.standing;
  std::erase_if(here, [&](const Reading& reading) { return reading.setup != setup; });
  return lead_of(here, readings.measure);
}

std::optional<Duel> duel_of(const Topic& topic, const CaseReadings& readings, const Reading& own) {
  std::optional<Duel> hardest;
  for (const Reading& peer : readings.peers) {
    if (own.result->role != Role::own || peer.setup != own.setup) {
      continue;
    }
    const auto ratio = advantage(own, peer, readings.measure);
    if (ratio && (!hardest || ratio->value < hardest->ratio.value)) {
      hardest = {&topic, &readings, own, peer, *ratio};
    }
  }
  return hardest;
}

std::vector<Duel> duels_of(const Topic& topic) {
  std::vector<Duel> duels;
  for (const CaseReadings& readings : topic.cases) {
    for (const Reading& own : readings.standing) {
      if (const auto duel = duel_of(topic, readings, own)) {
        duels.push_back(*duel);
      }
    }
  }
  std::ranges::sort(duels, std::greater(), [](const Duel& duel) { return duel.ratio.value; });
  return duels;
}

std::optional<double> measured_peak(const Survey& survey, std::size_t setup,
                                    std::string_view benchmark, std::string_view type) {
  const auto topic = std::ranges::find(survey.topics, benchmark, &Topic::benchmark);
  if (topic == survey.topics.end()) {
    return std::nullopt;
  }
  std::set<std::pair<Value, double>> by_size;
  for (const CaseReadings& readings : topic->cases) {
    const Value* its_type = find(readings.axes, "type");
    const Value* bytes = find(readings.axes, "bytes");
    const auto lead = lead_on(readings, setup);
    const auto figure = lead ? estimate_of(*lead, readings.measure) : std::nullopt;
    if (figure && !readings.measure.is_time &&
        (type.empty() || (its_type != nullptr && to_text(*its_type) == type))) {
      by_size.emplace(bytes != nullptr ? *bytes : Value(), figure->value);
    }
  }
  return by_size.empty() ? std::nullopt : std::optional(by_size.rbegin()->second);
}

double geometric_mean(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values) {
    sum += std::log(value);
  }
  return std::exp(sum / static_cast<double>(values.size()));
}

}  // namespace peakline::detail::report
