#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <peakline/detail/element.hpp>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>
#include <type_traits>

namespace peakline {

/// Square matrices stored by columns, as in LAPACK. Element (i, j) of matrix b is at
/// `(b * n + j) * leading + i`. The rows from `n` to `leading` are never touched, and the last
/// column need not have them.
struct Matrices {
  std::size_t n = 0;
  std::size_t leading = 0;  ///< 0 stands for `n`
  std::size_t batch = 1;
};

/// For each matrix, `count` columns of `n` rows, stored in the same way.
struct RightSides {
  std::size_t count = 1;
  std::size_t leading = 0;  ///< 0 stands for `n`
};

namespace detail {
void lu(Stream& stream, ElementType type, const Bytes& matrices, const Matrices& shape,
        const Bytes& pivots, const Bytes& info);
void lu_solve(Stream& stream, ElementType type, const Bytes& factors, const Matrices& shape,
              const Bytes& pivots, const Bytes& sides, const RightSides& sides_shape);
}  // namespace detail

/// Factors each matrix in place as PA = LU with partial pivoting, as LAPACK's `getrf` does.
///
/// `pivots` gets `n` entries a matrix: step i swapped row i with row `pivots[i]`, counted from 1.
/// `info` gets one a matrix: 0, or the first column, from 1, whose pivot is exactly zero. Such a
/// matrix is still factored to the end.
template <std::floating_point T>
void lu(Stream& stream, Span<T> matrices, const Matrices& shape, Span<std::int32_t> pivots,
        Span<std::int32_t> info) {
  detail::lu(stream, detail::element_type_of<T>(), matrices.bytes(), shape, pivots.bytes(),
             info.bytes());
}

/// Overwrites each B in `sides` with the X of AX = B, given `lu`'s results, as `getrs` does.
/// A singular matrix gives infinities or NaNs, in its own X alone.
template <std::floating_point T>
void lu_solve(Stream& stream, std::type_identity_t<Span<const T>> factors, const Matrices& shape,
              Span<const std::int32_t> pivots, Span<T> sides, const RightSides& sides_shape = {}) {
  detail::lu_solve(stream, detail::element_type_of<T>(), factors.bytes(), shape, pivots.bytes(),
                   sides.bytes(), sides_shape);
}

}  // namespace peakline
