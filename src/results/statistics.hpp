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

}  // namespace peakline::detail
