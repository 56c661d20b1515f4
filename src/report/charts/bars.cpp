#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/charts/charts.hpp"
#include "report/charts/svg.hpp"
#include "report/document/markup.hpp"

namespace peakline::detail::report {
namespace {

// A row is a line of text over its bar, so that long names need no column of their own.
constexpr int row_height = 32;
constexpr int text_baseline = 11;
constexpr int bar_top = 16;
constexpr int bar_height = 9;

Ruler ruler_for(const std::vector<Bar>& bars, BarScale scale) {
  double most = scale == BarScale::about_one ? 1.5 : 0;
  for (const Bar& bar : bars) {
    if (bar.length) {
      const auto [value, low, high] = *bar.length;
      // A wild whisker runs off the end, and does not squash the bars.
      most = std::max({most, std::min(high, 1.5 * value),
                       scale == BarScale::about_one ? 1 / std::max(low, value / 1.5) : 0});
    }
  }
  return scale == BarScale::about_one ? Ruler{"", true, 1 / most, most, {}}
                                      : Ruler{"", false, 0, most, {}};
}

std::string bar_shape(std::string_view classes, double from, double to, int top) {
  return fmt::format(R"(<rect class="{}" x="{:.1f}" y="{}" width="{:.1f}" height="{}" rx="2"/>)",
                     classes, std::min(from, to), top, std::max(1.0, std::abs(to - from)),
                     bar_height);
}

std::string whiskers(double from, double to, int top) {
  return fmt::format(R"(<path class="whisker" d="M{0:.1f} {2}v7m0-3.5H{1:.1f}m0-3.5v7"/>)", from,
                     to, top + 1);
}

}  // namespace

Drawing draw_bars(const std::vector<Bar>& bars, BarScale scale) {
  const Ruler ruler = ruler_for(bars, scale);
  double note_room = 0;
  for (const Bar& bar : bars) {
    note_room = std::max(note_room, std::min(text_width(bar.figure.note), 0.45 * chart_width));
  }
  const double track = chart_width - (note_room > 0 ? note_room + 6 : 0);
  const double origin = scale == BarScale::about_one ? track / 2 : 0;

  Drawing drawing{.shapes = "", .width = chart_width, .height = 0};
  std::string& shapes = drawing.shapes;
  for (const auto& [label, figure, length, hue] : bars) {
    const int top = drawing.height + bar_top;
    const int baseline = drawing.height + text_baseline;
    const std::string text = std::string(sign_of(figure.mark)) + figure.text;
    const double text_room = std::min(text_width(text), 0.6 * chart_width);
    shapes += svg_text(0, baseline, "label", label, chart_width - 1.12 * text_room - 8);
    shapes += svg_text(chart_width, baseline, fmt::format("figure end {}", class_of(figure.mark)),
                       text, text_room);
    shapes += svg_text(chart_width, top + bar_height, "soft end", figure.note, note_room);
    shapes += bar_shape("track", 0, track, top);
    if (length) {
      const auto place = [&](double value) { return track * ruler.share(value); };
      shapes += bar_shape(fmt::format("bar hue{}", hue), origin, place(length->value), top);
      shapes +=
          length->low < length->high ? whiskers(place(length->low), place(length->high), top) : "";
    }
    if (scale == BarScale::about_one) {
      shapes += svg_line(origin, top - 2, origin, top + bar_height + 2, "spread hue6");
    }
    drawing.height += row_height;
  }
  return drawing;
}

}  // namespace peakline::detail::report
