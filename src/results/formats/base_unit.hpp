#pragma once

#include <string>
#include <string_view>

namespace peakline::detail {

struct BaseUnit {
  std::string name;
  int power_of_ten = 0;
  double times = 1;

  /// Moves the decimal point, so that 4268.4 MB is the very number that 4.2684 GB is.
  [[nodiscard]] double scale(double value) const;
};

/// "ms" is 1/1000 "s", "GFLOPS" 1e9 "FLOP/s", "MiB/sec" 2^20 "B/s". An unknown unit is its own
/// base.
[[nodiscard]] BaseUnit base_unit(std::string_view unit);

}  // namespace peakline::detail
