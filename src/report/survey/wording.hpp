#pragma once

// Figures and results in words, the same in every chart and table.

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/document/document.hpp"
#include "report/survey/scores.hpp"
#include "report/survey/survey.hpp"

namespace peakline::detail::report {

inline constexpr std::string_view dot_between = " · ";

/// The parts that are not empty, with dots between.
[[nodiscard]] std::string dotted(std::initializer_list<std::string_view> parts);

/// Three digits, or all that are before the point.
[[nodiscard]] std::string number_text(double value);

/// "0.17×", "23.5×"
[[nodiscard]] std::string ratio_text(double ratio);

/// "96%"
[[nodiscard]] std::string share_text(double share);

/// "370 Gitems/s", "726 us"
[[nodiscard]] std::string figure_text(double value, const Measure& measure);

/// One multiple of a unit for figures that stand together.
struct Scale {
  double size = 1;
  std::string unit;
};

/// The one that suits the middle figure.
[[nodiscard]] Scale scale_for(std::vector<double> values, const Measure& measure);

/// "higher is better"
[[nodiscard]] std::string direction_text(const Measure& measure);

/// "scan i32 2^28"
[[nodiscard]] std::string case_title(const Topic& topic, const CaseReadings& readings);

/// "verified", "unverified", "WRONG", "FAILED" or "skipped"
[[nodiscard]] Entry check_entry(const Result& result);

/// Such as "throttled".
[[nodiscard]] std::string flags_text(const Result& result);

[[nodiscard]] Entry time_entry(const Result& result);
[[nodiscard]] Entry rate_entry(const Result& result);
[[nodiscard]] Entry limit_entry(const Result& result);
[[nodiscard]] Entry duel_entry(const std::optional<Duel>& duel);
[[nodiscard]] Entry value_entry(const Value& value);
[[nodiscard]] Entry gap_entry();
[[nodiscard]] Parameters parameters_of(const Fields& axes);

}  // namespace peakline::detail::report
