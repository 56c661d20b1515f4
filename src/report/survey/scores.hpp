#pragma once

// Figures, and how they compare.

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "report/charts/charts.hpp"
#include "report/survey/survey.hpp"

namespace peakline::detail::report {

/// Empty unless the result is ok. The whiskers are the 95% confidence interval.
[[nodiscard]] std::optional<Estimate> estimate_of(const Reading& reading, const Measure& measure);

/// Positive, and far enough from the ends of `double` for ratios and logarithms.
[[nodiscard]] bool is_comparable(double value);

/// How many times better `reading` is than `other`. Its whiskers join the two's worst cases.
[[nodiscard]] std::optional<Estimate> advantage(const Reading& reading, const Reading& other,
                                                const Measure& measure);

/// Those with no figure go last.
[[nodiscard]] std::vector<Reading> best_first(std::vector<Reading> readings,
                                              const Measure& measure);

/// The one that speaks for a device: the code under test even if it failed, or else the best.
[[nodiscard]] std::optional<Reading> lead_of(const std::vector<Reading>& readings,
                                             const Measure& measure);
[[nodiscard]] std::optional<Reading> lead_on(const CaseReadings& readings, std::size_t setup);

struct Duel {
  const Topic* topic;
  const CaseReadings* readings;
  Reading own;
  Reading peer;  ///< the best in that set-up
  Estimate ratio;
};

[[nodiscard]] std::optional<Duel> duel_of(const Topic& topic, const CaseReadings& readings,
                                          const Reading& own);

/// Our widest lead first.
[[nodiscard]] std::vector<Duel> duels_of(const Topic& topic);

/// A set-up's best rate in a peak benchmark, at the largest `bytes`, since smaller arrays may lie
/// in a cache. An empty `type` stands for any.
[[nodiscard]] std::optional<double> measured_peak(const Survey& survey, std::size_t setup,
                                                  std::string_view benchmark,
                                                  std::string_view type);

[[nodiscard]] double geometric_mean(const std::vector<double>& values);

}  // namespace peakline::detail::report
