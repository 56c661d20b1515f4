#include "results/repeats.hpp"

#include <algorithm>
#include <utility>

#include "results/cluster/soak.hpp"

namespace peakline::detail {
namespace {

Repeat figure_of(const Result& result) {
  return {.seconds = result.seconds.value_or(Seconds{}),
          .rate = result.rate.value_or(Rate{}).value};
}

/// A repeat may have calibrated itself to another amount of work; this puts times on one scale.
double work_of(const Repeat& repeat) {
  return repeat.rate > 0 ? repeat.rate * repeat.seconds.median : 1;
}

Result merge(std::vector<Result> repeats) {
  const auto worst = std::ranges::max_element(repeats, {}, &Result::status);
  if (repeats.size() == 1 || worst->status != Status::ok) {
    return std::move(*worst);
  }
  std::vector<Result> by_speed = repeats;
  std::ranges::sort(by_speed, {}, [](const Result& result) {
    const Repeat figure = figure_of(result);
    return work_of(figure) / figure.seconds.median;
  });
  Result merged = by_speed[(by_speed.size() - 1) / 2];
  Repeat middle = figure_of(merged);
  for (const Result& result : repeats) {
    const Repeat& repeat = merged.repeats.emplace_back(figure_of(result));
    const double scale = work_of(middle) / work_of(repeat);
    middle.seconds.ci_low = std::min(middle.seconds.ci_low, repeat.seconds.ci_low * scale);
    middle.seconds.ci_high = std::max(middle.seconds.ci_high, repeat.seconds.ci_high * scale);
    for (const std::string& raised : result.flags) {
      if (std::ranges::count(merged.flags, raised) == 0) {
        merged.flags.push_back(raised);
      }
    }
  }
  merged.seconds = middle.seconds;
  return merged;
}

}  // namespace

std::size_t RepeatMerger::add(Result result) {
  const auto [entry, is_new] = place_of_.try_emplace(
      {result.device, result.benchmark, result.axes, result.implementation}, groups_.size());
  if (is_new) {
    groups_.emplace_back();
    merged_.emplace_back();
  }
  const std::size_t place = entry->second;
  if (result.mode == soak_mode) {
    add_lap(merged_[place], result);
    return place;
  }
  groups_[place].push_back(std::move(result));
  merged_[place] = merge(groups_[place]);
  return place;
}

}  // namespace peakline::detail
