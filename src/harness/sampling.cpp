#include "harness/sampling.hpp"

#include <algorithm>

#include "results/statistics.hpp"

namespace peakline::detail {

StoppingRule stopping_rule(const Method& method, Effort effort) {
  StoppingRule rule =
      effort == Effort::quick
          ? StoppingRule{.samples_to_converge = fewest_samples_for_interval,
                         .relative_error = 0.02,
                         .seconds = 0.1}
          : StoppingRule{.samples_to_converge = 15, .relative_error = 0.005, .seconds = 0.5};
  rule.exact_samples = method.samples;
  rule.most_samples = 1000;
  if (method.max_seconds > 0) {
    rule.seconds = method.max_seconds;
  }
  return rule;
}

std::vector<std::vector<Sample>> sample_in_turn(const std::vector<SampleSource>& sources,
                                                const StoppingRule& rule,
                                                const std::function<double()>& seconds_now) {
  std::vector<std::vector<Sample>> samples(sources.size());
  std::vector<bool> dropped(sources.size());
  const double start = seconds_now();
  for (std::size_t round = 1; std::ranges::count(dropped, false) != 0; ++round) {
    bool all_converged = rule.exact_samples == 0;
    for (std::size_t index = 0; index < sources.size(); ++index) {
      const std::optional<Sample> sample = dropped[index] ? std::nullopt : sources[index]();
      dropped[index] = !sample;
      if (sample) {
        samples[index].push_back(*sample);
        all_converged = all_converged && summarise(samples[index], rule).stopped == "converged";
      }
    }
    const bool time_is_up =
        round >= fewest_samples_for_interval && seconds_now() - start >= rule.seconds;
    if (rule.exact_samples != 0 ? round == rule.exact_samples
                                : all_converged || time_is_up || round == rule.most_samples) {
      break;
    }
  }
  return samples;
}

Summary summarise(const std::vector<Sample>& samples, const StoppingRule& rule) {
  Summary summary;
  Seconds& seconds = summary.seconds;
  for (const Sample& sample : samples) {
    if (sample.throttled) {
      seconds.throttled.push_back(seconds.samples.size());
    }
    seconds.samples.push_back(sample.seconds);
  }
  const std::size_t unthrottled = samples.size() - seconds.throttled.size();
  summary.is_throttled = !seconds.throttled.empty() && (unthrottled < fewest_samples_for_interval ||
                                                        unthrottled < seconds.throttled.size());

  std::vector<double> counted;
  std::vector<double> wall;
  std::vector<double> waiting;
  for (const Sample& sample : samples) {
    if (summary.is_throttled || !sample.throttled) {
      counted.push_back(sample.seconds);
      wall.push_back(sample.wall_seconds);
      waiting.push_back(sample.waiting);
    }
  }
  const MedianEstimate estimate = estimate_median(counted);
  seconds.median = estimate.median;
  seconds.ci_low = estimate.low;
  seconds.ci_high = estimate.high;
  seconds.mean = mean(counted);
  seconds.wall_median = median(wall);
  summary.waiting = median(waiting);

  const bool is_tight = counted.size() >= rule.samples_to_converge &&
                        estimate.relative_error() <= rule.relative_error;
  if (rule.exact_samples == 0 && is_tight) {
    summary.stopped = "converged";
  } else {
    summary.stopped =
        rule.exact_samples != 0 || samples.size() == rule.most_samples ? "samples" : "time";
  }
  return summary;
}

}  // namespace peakline::detail
