#include "report/charts/svg.hpp"

#include <fmt/format.h>

#include "embedded/chart_style.hpp"
#include "report/document/markup.hpp"
#include "support/text.hpp"

namespace peakline::detail::report {
namespace {

double byte_width(char byte) {
  if ((static_cast<unsigned char>(byte) & 0x80U) != 0) {
    return 4;  // of a character with two bytes or more
  }
  if (std::string_view(" .,:;'|!()[]/-fijlrtI").find(byte) != std::string_view::npos) {
    return 4.3;
  }
  return std::string_view("mwMW%=+^@").find(byte) == std::string_view::npos ? 7.6 : 10.8;
}

std::string shortened(std::string_view text, double room) {
  const double half = (room - text_width("…")) / 2;
  std::size_t head = 0;
  while (head < text.size() && text_width(text.substr(0, head + 1)) <= half) {
    ++head;
  }
  while (head > 0 && head < text.size() && continues_character(text[head])) {
    --head;
  }
  std::size_t tail = text.size();
  while (tail > head && text_width(text.substr(tail - 1)) <= half) {
    --tail;
  }
  while (tail < text.size() && continues_character(text[tail])) {
    ++tail;
  }
  return fmt::format("{}…{}", text.substr(0, head), text.substr(tail));
}

}  // namespace

double text_width(std::string_view text) {
  double width = 0;
  for (const char byte : text) {
    width += byte_width(byte);
  }
  return width;
}

std::string svg_text(double x, double y, std::string_view classes, std::string_view text,
                     double room) {
  if (text.empty()) {
    return "";
  }
  const std::string content =
      text_width(text) <= room
          ? escape_markup(text)
          : fmt::format("{}<title>{}</title>", escape_markup(shortened(text, room)),
                        escape_markup(text));
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" class="{}">{}</text>)", x, y, classes, content);
}

std::string svg_line(double x1, double y1, double x2, double y2, std::string_view classes) {
  return fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" class="{}"/>)", x1, y1, x2, y2,
                     classes);
}

std::string svg_element(const Chart& chart) {
  const auto& [shapes, width, height] = chart.drawing;
  return fmt::format(
      R"(<svg class="chart" viewBox="0 0 {} {}" role="img" aria-label="{} {}">{}</svg>)", width,
      height, escape_markup(chart.title), escape_markup(chart.caption), shapes);
}

std::string svg_file(const Chart& chart) {
  constexpr int margin = 14;
  const auto& [shapes, width, height] = chart.drawing;
  const int top = margin + (chart.title.empty() ? 22 : 38);
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" class="chart" width="{0}" height="{1}" )"
      R"(viewBox="-{2} -{3} {0} {1}"><style>{4}</style>)"
      R"(<rect class="paper" x="-{2}" y="-{3}" width="{0}" height="{1}" rx="8"/>{5}{6}{7}</svg>)"
      "\n",
      width + 2 * margin, height + top + margin, margin, top, embedded::chart_style,
      svg_text(0, -28, "figure", chart.title), svg_text(0, -12, "soft", chart.caption, 1.1 * width),
      shapes);
}

}  // namespace peakline::detail::report
