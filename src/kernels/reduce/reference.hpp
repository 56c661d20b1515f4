#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <peakline/reduce.hpp>
#include <vector>

#include <peakline/detail/operators.hpp>

namespace peakline::detail {

/// The serial definition that every back end is tested against.
template <class T>
[[nodiscard]] T reference_reduce(const std::vector<T>& values, ReduceOp op) {
  using Limits = std::numeric_limits<T>;
  Wrapping<T> sum = 0;
  T least = Limits::has_infinity ? Limits::infinity() : Limits::max();
  T greatest = Limits::has_infinity ? T{0} - Limits::infinity() : Limits::lowest();
  for (const T value : values) {
    if (std::isnan(value)) {
      return value;
    }
    sum += static_cast<Wrapping<T>>(value);
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  if (op == ReduceOp::sum) {
    return static_cast<T>(sum);
  }
  return op == ReduceOp::min ? least : greatest;
}

}  // namespace peakline::detail
