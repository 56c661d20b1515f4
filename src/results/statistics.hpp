#pragma once

#include <cstddef>
#include <vector>

namespace peakline::detail {

struct MedianEstimate {
  double median = 0;
  double low = 0;
  double high = 0;

  /// Half the interval's width, as a share of the median.
  [[nodiscard]] double relative_error() const { return (high - low) / 2 / median; }
};

/// With fewer samples, even their whole range covers the median less than 95 times in 100.
inline constexpr std::size_t fewest_samples_for_interval = 6;

/// The median, and the two order statistics that cover the true median at least 95 times in 100
/// whatever the distribution. Too few samples give their whole range. `samples` is not empty.
[[nodiscard]] MedianEstimate estimate_median(std::vector<double> samples);

[[nodiscard]] double mean(const std::vector<double>& samples);
[[nodiscard]] double median(std::vector<double> samples);

/// The standard deviation of a figure from run to run, as a share of it, until there is evidence.
inline constexpr double assumed_drift = 0.02;

struct VarianceEstimate {
  double variance = 0;
  double freedom = 0;  ///< its degrees of freedom: 0 where there is no evidence
};

[[nodiscard]] VarianceEstimate pooled(VarianceEstimate a, VarianceEstimate b);
[[nodiscard]] VarianceEstimate sample_variance(const std::vector<double>& samples);

/// Of at least two values, of which nearly half may be outliers. Rousseeuw and Croux's Qn
/// tells which those are.
[[nodiscard]] VarianceEstimate robust_variance(const std::vector<double>& values);

/// Of the steps between neighbours in a series, leaving out a few that are far larger than the
/// median one.
[[nodiscard]] VarianceEstimate variance_of_steps(std::vector<double> steps);

/// The value that Student's t exceeds with the probability `tail`, which is at most a half.
/// `freedom` is rounded down, and kept from 1 to 100.
[[nodiscard]] double student_quantile(double tail, double freedom);

}  // namespace peakline::detail
