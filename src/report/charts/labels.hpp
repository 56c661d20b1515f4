#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace peakline::detail::report {

struct Box {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;
};

/// Puts names beside points, clear of each other and of what is drawn.
class Labels {
 public:
  explicit Labels(Box plot) : plot_(plot) {}

  void avoid_line(double x1, double y1, double x2, double y2);
  void avoid_dot(double x, double y);

  /// The name, and a line to it from the point. Empty if there is no room.
  [[nodiscard]] std::string place(double x, double y, std::string_view name);

 private:
  [[nodiscard]] bool is_free(const Box& box) const;

  Box plot_;
  std::vector<Box> taken_;
};

}  // namespace peakline::detail::report
