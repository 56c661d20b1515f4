#pragma once

#include <string>
#include <string_view>

#include "report/document/document.hpp"

namespace peakline::detail::report {

inline constexpr int chart_width = 360;

/// Generous, since the reader's font is unknown.
[[nodiscard]] double text_width(std::string_view text);

/// Text that is wider than `room` loses its middle, and shows whole under the pointer.
[[nodiscard]] std::string svg_text(double x, double y, std::string_view classes,
                                   std::string_view text, double room = chart_width);

[[nodiscard]] std::string svg_line(double x1, double y1, double x2, double y2,
                                   std::string_view classes);

/// For a page that has chart.css, and shows the title and caption itself.
[[nodiscard]] std::string svg_element(const Chart& chart);

/// It carries its title, style and background with it.
[[nodiscard]] std::string svg_file(const Chart& chart);

}  // namespace peakline::detail::report
