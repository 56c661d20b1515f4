#include "results/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace peakline::detail {
namespace {

/// How many samples the interval may leave out at each end. The number of samples under the true
/// median is binomial, so this is the largest k with P(at most k of them) <= 2.5%.
std::size_t samples_outside(std::size_t count) {
  constexpr double tail_allowed = 0.025;
  double log_probability = -static_cast<double>(count) * std::numbers::ln2;  // 2^-count underflows
  double tail = std::exp(log_probability);
  for (std::size_t outside = 0;; ++outside) {
    log_probability +=
        std::log(static_cast<double>(count - outside) / static_cast<double>(outside + 1));
    tail += std::exp(log_probability);
    if (tail > tail_allowed) {
      return outside;
    }
  }
}

}  // namespace

MedianEstimate estimate_median(std::vector<double> samples) {
  std::ranges::sort(samples);
  const std::size_t count = samples.size();
  const std::size_t outside = samples_outside(count);
  return {.median = std::midpoint(samples[(count - 1) / 2], samples[count / 2]),
          .low = samples[outside],
          .high = samples[count - 1 - outside]};
}

double mean(const std::vector<double>& samples) {
  return std::accumulate(samples.begin(), samples.end(), 0.0) / static_cast<double>(samples.size());
}

}  // namespace peakline::detail
