#include "report/sections/line_chart.hpp"

#include <algorithm>

#include "report/survey/scores.hpp"
#include "report/survey/wording.hpp"

namespace peakline::detail::report {

std::optional<Point> point_of(const Reading& reading, const Measure& measure, double x,
                              std::string_view place) {
  const auto figure = estimate_of(reading, measure);
  if (!figure || !is_comparable(figure->value)) {
    return std::nullopt;
  }
  const std::size_t count = sample_count(*reading.result);
  return Point{.x = x,
               .y = *figure,
               .tip = dotted({place, figure_text(figure->value, measure),
                              count == 0 ? "" : "N=" + std::to_string(count)})};
}

Drawing draw_figures(std::vector<Series> lines, const Ruler& x, const Measure& measure,
                     PlotHeight height) {
  std::vector<double> values;
  for (const Series& line : lines) {
    for (const Point& point : line.points) {
      values.push_back(point.y.value);
    }
  }
  const Scale scale = scale_for(values, measure);
  for (Series& line : lines) {
    for (Point& point : line.points) {
      point.y = {point.y.value / scale.size, point.y.low / scale.size, point.y.high / scale.size};
    }
  }
  const auto [least, most] = std::ranges::minmax(values);
  return draw_lines(lines, x,
                    x.is_logarithmic
                        ? logarithmic_ruler(scale.unit, least / scale.size, most / scale.size)
                        : ruler_from_zero(scale.unit, most / scale.size),
                    height);
}

}  // namespace peakline::detail::report
