#include "results/changes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "results/statistics.hpp"

namespace peakline::detail {
namespace {

VarianceEstimate noise_of_history(const std::vector<double>& logs) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < logs.size(); ++i) {
    steps.push_back(std::abs(logs[i] - logs[i - 1]));
  }
  // The largest step may be the change that is looked for.
  steps.erase(std::ranges::max_element(steps));
  VarianceEstimate scatter = variance_of_steps(steps);
  scatter.variance /= 2;
  return pooled(scatter, {.variance = assumed_drift * assumed_drift, .freedom = 2});
}

std::vector<double> without_strays(const std::vector<double>& logs, double furthest) {
  std::vector<double> kept = logs;
  for (std::size_t i = 1; i + 1 < logs.size(); ++i) {
    const auto [low, high] = std::minmax(logs[i - 1], logs[i + 1]);
    if (logs[i] < low - furthest || logs[i] > high + furthest) {
      kept[i] = std::clamp(logs[i], low, high);
    }
  }
  return kept;
}

/// Where the levels start that give the least weighted squared error plus `penalty` for each level.
std::vector<std::size_t> best_levels(const std::vector<double>& logs,
                                     const std::vector<double>& weights, double penalty) {
  const std::size_t count = logs.size();
  std::vector<double> sums(count + 1);
  std::vector<double> totals(count + 1);
  std::vector<double> costs(count + 1);  // of the values before each place, less their squares
  std::vector<std::size_t> last_start(count + 1);
  for (std::size_t end = 1; end <= count; ++end) {
    sums[end] = sums[end - 1] + weights[end - 1] * (logs[end - 1] - logs[0]);
    totals[end] = totals[end - 1] + weights[end - 1];
    costs[end] = std::numeric_limits<double>::infinity();
    for (std::size_t start = 0; start < end; ++start) {
      const double sum = sums[end] - sums[start];
      const double cost = costs[start] + penalty - sum * sum / (totals[end] - totals[start]);
      if (cost < costs[end]) {
        costs[end] = cost;
        last_start[end] = start;
      }
    }
  }
  std::vector<std::size_t> starts;
  for (std::size_t end = count; end != 0; end = last_start[end]) {
    starts.insert(starts.begin(), last_start[end]);
  }
  return starts;
}

}  // namespace

std::vector<LevelChange> find_changes(std::span<const double> values,
                                      std::span<const double> errors, double threshold) {
  if (values.size() < 2) {
    return {};
  }
  std::vector<double> logs(values.size());
  std::ranges::transform(values, logs.begin(), [](double value) { return std::log(value); });
  const VarianceEstimate noise = noise_of_history(logs);
  std::vector<double> weights(logs.size(), 1 / noise.variance);
  for (std::size_t i = 0; i < errors.size(); ++i) {
    weights[i] = 1 / std::clamp(errors[i] * errors[i] / 4, noise.variance, 1e4 + noise.variance);
  }
  const double factor = student_quantile(0.025 / static_cast<double>(values.size()), noise.freedom);
  std::vector<std::size_t> starts =
      best_levels(without_strays(logs, 3 * std::sqrt(noise.variance)), weights, factor * factor);
  starts.push_back(values.size());

  const auto level = [&](std::size_t first, std::size_t end) {
    const auto part = values.subspan(first, end - first);
    return median({part.begin(), part.end()});
  };
  std::vector<LevelChange> changes;
  for (std::size_t i = 1; i + 1 < starts.size(); ++i) {
    const std::size_t previous = changes.empty() ? 0 : changes.back().index;
    const double ratio = level(starts[i], starts[i + 1]) / level(previous, starts[i]);
    if (std::abs(std::log(ratio)) > std::log1p(threshold)) {
      changes.push_back({.index = starts[i], .ratio = ratio});
    }
  }
  return changes;
}

}  // namespace peakline::detail
