#pragma once

#include <string>
#include <vector>

namespace peakline::detail::report {

struct Tick {
  double value = 0;
  std::string text;
};

/// An axis of a chart.
struct Ruler {
  std::string title;
  bool is_logarithmic = false;
  double low = 0;
  double high = 1;
  std::vector<Tick> ticks;

  /// 0 at `low` and 1 at `high`, and never beyond them.
  [[nodiscard]] double share(double value) const;
};

/// Both run between round numbers that enclose the values, which must be positive.
[[nodiscard]] Ruler logarithmic_ruler(std::string title, double least, double most);
[[nodiscard]] Ruler ruler_from_zero(std::string title, double most);

/// Runs through the marks, which ascend, and keeps as many as have room for their text.
[[nodiscard]] Ruler ruler_through(std::string title, const std::vector<Tick>& marks,
                                  bool is_logarithmic);

}  // namespace peakline::detail::report
