#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <peakline/reduce.hpp>
#include <vector>

namespace peakline::detail {

/// The serial definition that every back end is tested against.
template <class T>
[[nodiscard]] std::uint64_t reference_extreme_index(const std::vector<T>& values, ReduceOp op) {
  const T* first = values.data();
  const T* last = first + values.size();
  const T* found = std::find_if(first, last, [](T value) { return std::isnan(value); });
  if (found == last) {
    found = op == ReduceOp::min ? std::min_element(first, last) : std::max_element(first, last);
  }
  return static_cast<std::uint64_t>(found - first);
}

}  // namespace peakline::detail
