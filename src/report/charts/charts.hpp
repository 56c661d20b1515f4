#pragma once

// Charts as wide as a phone, which a larger screen shows side by side. chart.css colours them.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "report/charts/ruler.hpp"
#include "report/document/document.hpp"

namespace peakline::detail::report {

inline constexpr std::size_t hue_count = 6;
inline constexpr std::size_t grey = hue_count;

/// A figure and the ends of its whiskers, which equal it where they are unknown.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

struct Bar {
  std::string label;
  Entry figure;
  std::optional<Estimate> length;
  std::size_t hue = 0;
};

enum class BarScale : std::uint8_t {
  from_zero,
  about_one,  ///< for ratios, so that twice and half are equally long
};

[[nodiscard]] Drawing draw_bars(const std::vector<Bar>& bars, BarScale scale);

struct Point {
  double x = 0;
  Estimate y;
  std::string tip;
  bool is_ringed = false;
  std::string label{};  // NOLINT(readability-redundant-member-init): lets callers omit it
};

struct Series {
  std::string name;  ///< empty to stay out of the legend
  std::vector<Point> points;
  std::size_t hue = 0;  ///< also chooses the points' shape
  bool is_limit = false;
  bool is_scatter = false;  ///< no line joins its points
};

enum class PlotHeight : std::uint8_t { usual, tall };

[[nodiscard]] Drawing draw_lines(const std::vector<Series>& lines, const Ruler& x, const Ruler& y,
                                 PlotHeight height = PlotHeight::usual);

}  // namespace peakline::detail::report
