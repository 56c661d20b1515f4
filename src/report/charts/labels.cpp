#include "report/charts/labels.hpp"

#include <algorithm>
#include <cmath>

#include "report/charts/svg.hpp"

namespace peakline::detail::report {

void Labels::avoid_line(double x1, double y1, double x2, double y2) {
  const int steps = static_cast<int>(std::hypot(x2 - x1, y2 - y1) / 6) + 1;
  for (int step = 0; step < steps; ++step) {
    const double x = std::lerp(x1, x2, 1.0 * step / steps);
    const double y = std::lerp(y1, y2, 1.0 * step / steps);
    taken_.push_back({x - 1, y - 1, x + 1, y + 1});
  }
}

void Labels::avoid_dot(double x, double y) { taken_.push_back({x - 4, y - 4, x + 4, y + 4}); }

bool Labels::is_free(const Box& box) const {
  return box.left >= plot_.left && box.right <= plot_.right && box.top >= plot_.top &&
         box.bottom <= plot_.bottom && std::ranges::none_of(taken_, [&](const Box& other) {
           return box.left < other.right && other.left < box.right && box.top < other.bottom &&
                  other.top < box.bottom;
         });
}

std::string Labels::place(double x, double y, std::string_view name) {
  constexpr double half_height = 6;
  constexpr int farthest = 40;
  const double width = 0.85 * text_width(name);  // in the small font
  for (int distance = 0; distance <= farthest; ++distance) {
    // Below comes first, since that is where a roofline has room.
    for (const int step : {distance, distance <= 3 ? -distance : distance}) {
      for (const double gap : {8.0, -8.0, 32.0}) {
        const double middle = y + step * half_height;
        const double left = gap > 0 ? x + gap : x + gap - width;
        const Box box{left, middle - half_height, left + width, middle + half_height};
        if (is_free(box)) {
          taken_.push_back(box);
          return svg_line(x, y, x + gap - std::copysign(1, gap), middle, "leader") +
                 svg_text(x + gap, middle + 4, gap > 0 ? "name" : "name end", name);
        }
      }
    }
  }
  return "";
}

}  // namespace peakline::detail::report
