#pragma once

// Where a history moved to another level. docs/comparing.md describes the method.

#include <cstddef>
#include <span>
#include <vector>

namespace peakline::detail {

/// The least change that is worth a verdict, as a share.
inline constexpr double default_threshold = 0.02;

struct LevelChange {
  std::size_t index = 0;  ///< of the first value at the new level
  double ratio = 1;       ///< the new level's median over the old one's
};

/// `values` are positive, and oldest first. `errors` is empty, or has half of each one's 95%
/// interval as a share of it. One stray value between two that agree is no change.
[[nodiscard]] std::vector<LevelChange> find_changes(std::span<const double> values,
                                                    std::span<const double> errors = {},
                                                    double threshold = default_threshold);

}  // namespace peakline::detail
