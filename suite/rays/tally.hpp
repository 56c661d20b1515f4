#pragma once

#include <cmath>
#include <cstddef>

namespace peakline::suite {

/// A Monte Carlo estimate: the sum of many independent scores, most of which may be zero.
struct Tally {
  double sum = 0;
  double squares = 0;

  void add(double score) {
    sum += score;
    squares += score * score;
  }

  /// Within six standard errors of `count` scores with this mean. Rare scores say little of their
  /// own spread, so there is room besides for twenty of the largest possible.
  [[nodiscard]] bool agrees_with(double mean, std::size_t count, double largest) const {
    const auto n = static_cast<double>(count);
    // Bounded, or one wild score would widen the tolerance enough to excuse itself.
    const double variance = std::fmin(squares - sum * sum / n, largest * mean * n);
    const double deviation = std::sqrt(std::fmax(variance, 0));
    return std::abs(sum - mean * n) <= 6 * deviation + 20 * largest;
  }
};

}  // namespace peakline::suite
