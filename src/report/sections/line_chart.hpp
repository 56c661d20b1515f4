#pragma once

// What curves over size and lines over time share.

#include <optional>
#include <string_view>
#include <vector>

#include "report/charts/charts.hpp"
#include "report/survey/survey.hpp"

namespace peakline::detail::report {

/// Empty if the result has no figure that a line can pass through.
[[nodiscard]] std::optional<Point> point_of(const Reading& reading, const Measure& measure,
                                            double x, std::string_view place);

/// The figures get a logarithmic axis if `x` has one, and else one from zero. Some line has a
/// point.
[[nodiscard]] Drawing draw_figures(std::vector<Series> lines, const Ruler& x,
                                   const Measure& measure, PlotHeight height = PlotHeight::usual);

}  // namespace peakline::detail::report
