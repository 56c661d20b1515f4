#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <vector>

#include "kernels/lu/lu.hpp"

namespace peakline::test {

/// Matrices on the host with no gaps between their columns, and what a device made of them.
template <class T>
class LuTrial {
 public:
  /// Random entries between -1 and 1. On the device the first lies `offset` elements into its
  /// buffer, and guard values fill the rest.
  explicit LuTrial(Matrices shape, std::size_t offset = 0);

  [[nodiscard]] T& at(std::size_t i, std::size_t j, std::size_t matrix = 0) {
    return original[(matrix * shape_.n + j) * shape_.n + i];
  }

  /// Fills `factors`, `pivots` and `info`. Fails if a guard changed or a pivot is out of range.
  [[nodiscard]] testing::AssertionResult factor(Stream& stream);

  /// Factors, and then applies the benchmark's check.
  [[nodiscard]] testing::AssertionResult factors_well(Stream& stream);

  /// After `factor`: the reference's pivots and `info`, and its factors to within `tolerance`.
  [[nodiscard]] testing::AssertionResult matches_reference(double tolerance) const;

  /// After `factor`: solves for random right sides, and fails if a guard or a factor changed.
  [[nodiscard]] testing::AssertionResult solve(Stream& stream, RightSides sides_shape);

  /// After `solve`: the backward error of one matrix's solutions is what rounding explains.
  [[nodiscard]] testing::AssertionResult solved_well(std::size_t matrix) const;

  /// After `solve`: the reference's solutions from the same factors and pivots.
  [[nodiscard]] testing::AssertionResult solved_as_reference(double tolerance) const;

  /// If set, `factor` calls it in place of the library's front.
  std::function<void(Stream&, const detail::LuCall&)> factor_by;

  std::vector<T> original;
  std::vector<T> factors;
  std::vector<std::int32_t> pivots;
  std::vector<std::int32_t> info;
  std::vector<T> sides;
  std::vector<T> solutions;

 private:
  Matrices shape_;
  std::size_t offset_;
};

}  // namespace peakline::test
