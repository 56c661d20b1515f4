#pragma once

#include <string>
#include <string_view>

namespace peakline::detail {

struct BaseUnit {
  std::string name;
  double times = 1;
  double over = 1;  ///< dividing by 1e6 rounds once, and multiplying by 1e-6 twice

  [[nodiscard]] double scale(double value) const { return value * times / over; }
};

/// "ms" is 1/1000 "s", "GFLOPS" 1e9 "FLOP/s", "MiB/sec" 2^20 "B/s". An unknown unit is its own
/// base.
[[nodiscard]] BaseUnit base_unit(std::string_view unit);

}  // namespace peakline::detail
