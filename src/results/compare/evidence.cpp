#include "results/compare/evidence.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "results/contention.hpp"

namespace peakline::detail {
namespace {

constexpr std::size_t fewest_samples_for_verdict = 3;
constexpr std::size_t fewest_history_steps = 3;

/// The variance of the median of this many values, over that of one.
double median_share(std::size_t count) { return count < 2 ? 1 : 1.5 / static_cast<double>(count); }

/// The median's standard error, as a share of it, from half its interval.
double standard_error(double error, std::size_t count, const std::vector<double>& samples) {
  if (count != 0 && count < fewest_samples_for_interval) {
    return error;  // the interval is only their range
  }
  if (samples.empty()) {
    return error / 1.96;
  }
  // The interval of a few samples reaches to their extremes, so one spike would make it huge.
  const double centre = median(samples);
  std::vector<double> distances(samples.size());
  std::ranges::transform(samples, distances.begin(),
                         [&](double sample) { return centre > 0 ? sample / centre - 1 : 0; });
  const double variance = variance_of_steps(distances).variance * median_share(samples.size());
  return std::min(error / 1.96, 2 * std::sqrt(variance));
}

double variance_within_run(const Result& result, const CaseFigure& figure) {
  const std::size_t count = sample_count(result);
  // The interval of a repeated case was widened to cover its repeats, which are counted apart.
  std::vector<double> errors;
  for (const Repeat& repeat : result.repeats) {
    const Seconds& own = repeat.seconds;
    const double error = own.median > 0 ? (own.ci_high - own.ci_low) / 2 / own.median : 0;
    errors.push_back(standard_error(error, count, own.samples));
  }
  if (errors.empty()) {
    errors.push_back(standard_error(
        figure.error, count, result.seconds ? result.seconds->samples : std::vector<double>()));
  }
  const double deviation = median(errors);
  return deviation * deviation * median_share(result.repeats.size());
}

Sampling sampling_of(const Result& result, const CaseFigure& figure) {
  const std::size_t count = sample_count(result) * std::max<std::size_t>(1, result.repeats.size());
  if (count >= fewest_samples_for_verdict || (count == 0 && figure.error > 0)) {
    return Sampling::enough;
  }
  return result.verified && count != 0 ? Sampling::too_few : Sampling::unknown;
}

VarianceEstimate variance_between_repeats(const Result& result, const FigureScale& scale) {
  std::vector<double> costs;
  for (const Repeat& repeat : result.repeats) {
    // Each repeat may have sized its own work, so its rate is what can be compared.
    const double value = repeat.rate > 0 ? repeat.rate : repeat.seconds.median;
    if (value > 0) {
      costs.push_back(scale.log_cost(value));
    }
  }
  return sample_variance(costs);
}

}  // namespace

CaseEvidence gather_evidence(const Result& baseline, const Result& candidate,
                             const FigureScale& scale) {
  const CaseFigure a = case_figure(baseline).value_or(CaseFigure{});
  const CaseFigure b = case_figure(candidate).value_or(CaseFigure{});
  VarianceEstimate repeats =
      pooled(variance_between_repeats(baseline, scale), variance_between_repeats(candidate, scale));
  repeats.variance *=
      median_share(baseline.repeats.size()) + median_share(candidate.repeats.size());
  return {.change = scale.log_cost(scale.value(b)) - scale.log_cost(scale.value(a)),
          .sampling_variance = variance_within_run(baseline, a) + variance_within_run(candidate, b),
          .sampling = std::max(sampling_of(baseline, a), sampling_of(candidate, b)),
          .repeats = repeats,
          .history = {},
          .baseline_slowdown = most_log_slowdown(a.cpu_wait),
          .candidate_slowdown = most_log_slowdown(b.cpu_wait)};
}

VarianceEstimate drift_in_history(std::span<const HistoryPoint> points, const FigureScale& scale) {
  std::vector<double> steps;
  std::vector<double> same_code_steps;
  std::optional<double> previous;
  std::map<std::pair<std::string_view, std::string_view>, double> previous_of_code;
  for (const HistoryPoint& point : points) {
    const double value = scale.value(point.figure);
    if (value <= 0 || point.figure.cpu_wait > 0) {
      continue;
    }
    const double cost = scale.log_cost(value);
    if (const auto before = std::exchange(previous, cost)) {
      steps.push_back(cost - *before);
    }
    const auto [same, is_first] = previous_of_code.try_emplace({point.commit, point.label}, cost);
    if (!is_first) {
      same_code_steps.push_back(cost - std::exchange(same->second, cost));
    }
  }
  const auto& best = same_code_steps.size() >= fewest_history_steps ? same_code_steps : steps;
  return best.size() >= fewest_history_steps ? variance_of_steps(best) : VarianceEstimate{};
}

}  // namespace peakline::detail
