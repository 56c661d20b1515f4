#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/charts/charts.hpp"
#include "report/charts/labels.hpp"
#include "report/charts/svg.hpp"
#include "report/document/markup.hpp"

namespace peakline::detail::report {
namespace {

constexpr double plot_top = 24;
constexpr double plot_right = chart_width - 8;
constexpr double legend_line = 17;

/// Turns values into places.
struct Frame {
  const Ruler* across;
  const Ruler* up;
  double left;
  double bottom;

  [[nodiscard]] double x(double value) const {
    return left + 6 + (plot_right - left - 12) * across->share(value);
  }
  [[nodiscard]] double y(double value) const {
    return bottom - (bottom - plot_top) * up->share(value);
  }
};

/// Each hue has a shape too, so that lines differ in more than colour.
std::string dot(double x, double y, std::size_t hue, std::string_view tip) {
  constexpr std::array<std::string_view, hue_count> outlines{
      "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
      "m-2.7-2.7h5.4v5.4h-5.4z",
      "m0-4l3.7 6.5h-7.4z",
      "m0-4l4 4-4 4-4-4z",
      "m0 4l3.7-6.5h-7.4z",
      "m-1.2-4h2.4v2.8h2.8v2.4h-2.8v2.8h-2.4v-2.8h-2.8v-2.4h2.8z"};
  return fmt::format(R"(<path class="dot" d="M{:.1f} {:.1f}{}"><title>{}</title></path>)", x, y,
                     outlines.at(hue % hue_count), escape_markup(tip));
}

std::string in_hue(std::size_t hue, std::string_view shapes) {
  return fmt::format(R"(<g class="hue{}">{}</g>)", hue, shapes);
}

std::string drawn_axes(const Frame& frame) {
  std::string shapes = svg_text(0, 11, "soft", frame.up->title);
  for (const auto& [value, text] : frame.up->ticks) {
    shapes += svg_line(frame.left, frame.y(value), plot_right, frame.y(value), "grid");
    shapes += svg_text(frame.left - 5, frame.y(value) + 4, "soft end", text);
  }
  for (const auto& [value, text] : frame.across->ticks) {
    shapes += svg_line(frame.x(value), plot_top, frame.x(value), frame.bottom + 4, "grid");
    shapes += svg_text(std::min(frame.x(value), chart_width - 0.45 * text_width(text)),
                       frame.bottom + 16, "soft middle", text);
  }
  return shapes + svg_text((frame.left + plot_right) / 2, frame.bottom + 31, "soft middle",
                           frame.across->title, plot_right - frame.left);
}

std::string drawn_line(const Series& series, const Frame& frame) {
  std::string path;
  std::string marks;
  for (const Point& point : series.points) {
    const double x = frame.x(point.x);
    const double y = frame.y(point.y.value);
    path += fmt::format("{}{:.1f} {:.1f}", path.empty() || series.is_scatter ? 'M' : 'L', x, y);
    if (series.is_limit) {
      continue;
    }
    if (frame.y(point.y.low) - frame.y(point.y.high) > 4) {
      marks += svg_line(x, frame.y(point.y.low), x, frame.y(point.y.high), "spread");
    }
    marks += dot(x, y, series.hue, point.tip);
    if (point.is_ringed) {
      marks += fmt::format(R"(<circle class="change" cx="{:.1f}" cy="{:.1f}" r="7"/>)", x, y);
    }
  }
  return in_hue(series.hue, fmt::format(R"(<path class="{}" d="{}"/>{})",
                                        series.is_limit ? "limit" : "curve", path, marks));
}

std::string drawn_labels(const std::vector<Series>& lines, const Frame& frame) {
  Labels labels({frame.left, plot_top - 12, chart_width, frame.bottom});
  for (const Series& series : lines) {
    const Point* last = nullptr;
    for (const Point& point : series.points) {
      const double x = frame.x(point.x);
      const double y = frame.y(point.y.value);
      labels.avoid_dot(x, y);
      if (last != nullptr && !series.is_scatter) {
        labels.avoid_line(frame.x(last->x), frame.y(last->y.value), x, y);
      }
      last = &point;
    }
  }
  std::string shapes;
  for (const Series& series : lines) {
    for (const Point& point : series.points) {
      if (!point.label.empty()) {
        shapes +=
            in_hue(series.hue, labels.place(frame.x(point.x), frame.y(point.y.value), point.label));
      }
    }
  }
  return shapes;
}

void add_legend(const std::vector<Series>& lines, double top, Drawing& drawing) {
  constexpr double key_width = 25;
  double x = 0;
  double y = top;
  for (const Series& series : lines) {
    if (series.name.empty()) {
      continue;
    }
    if (x > 0 && x + key_width + text_width(series.name) > chart_width) {
      x = 0;
      y += legend_line;
    }
    drawing.shapes += in_hue(
        series.hue, svg_line(x, y - 4, series.is_scatter ? x : x + 20, y - 4,
                             series.is_limit ? "limit" : "curve") +
                        (series.is_limit ? "" : dot(x + 10, y - 4, series.hue, series.name)));
    drawing.shapes += svg_text(x + key_width, y, "label", series.name, chart_width - key_width);
    x += key_width + text_width(series.name) + 12;
  }
  drawing.height = static_cast<int>(y) + 6;
}

}  // namespace

Drawing draw_lines(const std::vector<Series>& lines, const Ruler& x, const Ruler& y,
                   PlotHeight height) {
  Frame frame{
      .across = &x, .up = &y, .left = 0, .bottom = height == PlotHeight::tall ? 340.0 : 190.0};
  for (const Tick& tick : y.ticks) {
    frame.left = std::max(frame.left, text_width(tick.text) + 5);
  }
  Drawing drawing{
      .shapes = drawn_axes(frame) + drawn_labels(lines, frame), .width = chart_width, .height = 0};
  // Backwards, so that the first lies on top.
  for (std::size_t i = lines.size(); i-- > 0;) {
    drawing.shapes += drawn_line(lines[i], frame);
  }
  add_legend(lines, frame.bottom + 50, drawing);
  return drawing;
}

}  // namespace peakline::detail::report
