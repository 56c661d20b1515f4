#pragma once

#include <cstddef>

namespace peakline::detail {

[[nodiscard]] constexpr std::size_t divide_up(std::size_t count, std::size_t unit) {
  return count / unit + (count % unit == 0 ? 0 : 1);
}

[[nodiscard]] constexpr std::size_t round_up(std::size_t count, std::size_t unit) {
  return divide_up(count, unit) * unit;
}

}  // namespace peakline::detail
