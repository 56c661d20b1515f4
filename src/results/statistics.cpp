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

/// The probability that |t| is under sqrt(freedom) tan(angle): a finite series in the cosine.
double student_coverage(double angle, int freedom) {
  const double cosine = std::cos(angle);
  const bool is_odd = freedom % 2 == 1;
  double term = is_odd ? cosine : 1;
  double sum = 0;
  for (int power = freedom % 2; power <= freedom - 2; power += 2) {
    sum += term;
    term *= cosine * cosine * (power + 1) / (power + 2);
  }
  sum *= std::sin(angle);
  return is_odd ? 2 / std::numbers::pi * (angle + sum) : sum;
}

/// The mean square of the sizes that are not outliers by a first, rough deviation. It wastes less
/// of the evidence than the rough one does.
double trimmed_mean_square(const std::vector<double>& sizes, double furthest) {
  double squares = 0;
  double count = 0;
  for (const double size : sizes) {
    if (size <= furthest) {
      squares += size * size;
      ++count;
    }
  }
  return squares / std::max(count, 1.0);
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

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return std::midpoint(samples[(samples.size() - 1) / 2], samples[samples.size() / 2]);
}

VarianceEstimate pooled(VarianceEstimate a, VarianceEstimate b) {
  const double freedom = a.freedom + b.freedom;
  const double squares = a.variance * a.freedom + b.variance * b.freedom;
  return {.variance = freedom > 0 ? squares / freedom : 0, .freedom = freedom};
}

VarianceEstimate sample_variance(const std::vector<double>& samples) {
  if (samples.size() < 2) {
    return {};
  }
  const double centre = mean(samples);
  double squares = 0;
  for (const double sample : samples) {
    squares += (sample - centre) * (sample - centre);
  }
  const auto freedom = static_cast<double>(samples.size() - 1);
  return {.variance = squares / freedom, .freedom = freedom};
}

VarianceEstimate robust_variance(const std::vector<double>& values) {
  constexpr std::size_t most_values = 1000;  // the work is quadratic, and more would add nothing
  const std::size_t stride = (values.size() + most_values - 1) / most_values;
  const std::size_t count = (values.size() + stride - 1) / stride;
  std::vector<double> distances;
  for (std::size_t i = 1; i < count; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      distances.push_back(std::abs(values[i * stride] - values[j * stride]));
    }
  }
  const std::size_t majority = count / 2 + 1;
  const auto quartile =
      distances.begin() + static_cast<std::ptrdiff_t>(majority * (majority - 1) / 2 - 1);
  std::ranges::nth_element(distances, quartile);
  const auto n = static_cast<double>(count);
  const double deviation = *quartile * 2.2219 * n / (n + (count % 2 == 1 ? 1.4 : 3.8));
  return {.variance = trimmed_mean_square(distances, 3 * std::numbers::sqrt2 * deviation) / 2,
          .freedom = 0.85 * (n - 1)};
}

VarianceEstimate variance_of_steps(std::vector<double> steps) {
  if (steps.empty()) {
    return {};
  }
  std::ranges::transform(steps, steps.begin(), [](double step) { return std::abs(step); });
  const double deviation = 1.4826 * median(steps);  // as for a normal distribution
  return {.variance = trimmed_mean_square(steps, 4 * deviation),
          .freedom = 0.6 * static_cast<double>(steps.size())};  // neighbouring steps share a value
}

double student_quantile(double tail, double freedom) {
  const int whole = static_cast<int>(std::clamp(freedom, 1.0, 100.0));
  double low = 0;
  double high = std::numbers::pi / 2;
  for (int halving = 0; halving < 32; ++halving) {
    const double middle = std::midpoint(low, high);
    (student_coverage(middle, whole) < 1 - 2 * tail ? low : high) = middle;
  }
  return std::sqrt(whole) * std::tan(low);
}

}  // namespace peakline::detail
