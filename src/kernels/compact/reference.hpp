#pragma once

#include <cstddef>
#include <cstdint>
#include <peakline/compact.hpp>
#include <vector>

namespace peakline::detail {

// The serial definitions that every back end is tested against.

template <class T>
[[nodiscard]] bool reference_holds(T value, Compare compare, T operand) {
  switch (compare) {
    case Compare::less: return value < operand;
    case Compare::less_equal: return value <= operand;
    case Compare::greater: return value > operand;
    case Compare::greater_equal: return value >= operand;
    case Compare::equal: return value == operand;
    default: return value != operand;
  }
}

template <class T>
[[nodiscard]] std::vector<T> reference_compact(std::vector<T> values, Compare compare, T operand) {
  std::erase_if(values, [&](T value) { return !reference_holds(value, compare, operand); });
  return values;
}

template <class T>
[[nodiscard]] std::vector<T> reference_compact(std::vector<T> values,
                                               const std::vector<std::uint8_t>& flags) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (flags[i] != 0) {
      values[kept++] = values[i];
    }
  }
  values.resize(kept);
  return values;
}

}  // namespace peakline::detail
