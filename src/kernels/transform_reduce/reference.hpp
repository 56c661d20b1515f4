#pragma once

#include <cstddef>
#include <peakline/transform_reduce.hpp>
#include <vector>

#include "kernels/reduce/reference.hpp"

namespace peakline::detail {

// The serial definitions that every back end is tested against.

template <class T>
[[nodiscard]] T reference_transform_reduce(std::vector<T> values, Transform transform,
                                           ReduceOp op) {
  for (T& value : values) {
    const auto wrapping = static_cast<Wrapping<T>>(value);
    if (transform == Transform::square) {
      value = static_cast<T>(wrapping * wrapping);
    } else if (value <= 0) {
      value = static_cast<T>(0 - wrapping);
    }
  }
  return reference_reduce(values, op);
}

template <class T>
[[nodiscard]] T reference_sum_of_products(const std::vector<T>& left, const std::vector<T>& right) {
  Wrapping<T> sum = 0;
  for (std::size_t i = 0; i < left.size(); ++i) {
    sum += static_cast<Wrapping<T>>(left[i]) * static_cast<Wrapping<T>>(right[i]);
  }
  return static_cast<T>(sum);
}

}  // namespace peakline::detail
