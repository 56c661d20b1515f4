#pragma once

#include <cstdint>
#include <functional>
#include <peakline/benchmark/check.hpp>
#include <peakline/lu.hpp>
#include <span>

namespace peakline::suite {

/// Rounding leaves random matrices under 1, at any size.
inline constexpr double most_lu_residual = 8;

struct LuVerdict {
  Mismatch mismatch;
  /// The largest |x'(PA - LU)| of any column, over n, epsilon and the column's norm in A. The
  /// random vector x has entries of about 1 and -1.
  double residual = 0;
};

/// What a factorization left.
template <class T>
struct LuOutput {
  Span<const T> factors;
  Matrices shape;  ///< with `leading` filled in
  std::span<const std::int32_t> pivots;
  std::span<const std::int32_t> info;
};

/// Writes a column of A, counted through the whole batch. It is called from several threads.
template <class T>
using OriginalColumn = std::function<void(std::size_t, std::span<T>)>;

/// Checks every matrix's pivots, multipliers, `info` and residual, reading the factors once.
template <class T>
[[nodiscard]] LuVerdict judge_lu(Stream& stream, const LuOutput<T>& output,
                                 const OriginalColumn<T>& original);

}  // namespace peakline::suite
