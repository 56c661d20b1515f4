#pragma once

#include "kernels/lu/cuda/pivot.cuh"

namespace peakline::detail::lu_kernels {

/// A panel's columns are eliminated in runs of this many, and its rows then rotate by as many, so
/// that one unrolled run serves them all with registers named at compile time.
inline constexpr unsigned run_columns = 8;

/// Where an elimination stands. Only `column` is known at compile time.
struct Step {
  unsigned column;  ///< the pivot's, in a rotated row
  unsigned live;    ///< the run's columns and those to its right: the rest are finished

  /// Calls `visit(first)` for each Pack of a row that has a live column from `from` on.
  template <class T, unsigned Width, class Visit>
  __device__ void for_each_pack(unsigned from, const Visit& visit) const {
#pragma unroll
    for (unsigned first = 0; first < Width; first += Pack<T>::size) {
      if (first % run_columns == 0 && first != 0 && first >= live) {
        break;
      }
      if (first + Pack<T>::size > from) {
        visit(first);
      }
    }
  }
};

// 1 / value by Newton's steps, or 0 near the ends of the range. It has no branch, so every row
// works out its own while it waits for the search.

__device__ inline float quick_reciprocal(float value) {
  const bool is_moderate = fabsf(value) > 0x1p-120F && fabsf(value) < 0x1p120F;
  return is_moderate ? moderate_reciprocal(value) : 0;
}

__device__ inline double quick_reciprocal(double value) {
  const double near = moderate_reciprocal(value);
  const bool is_moderate =
      leading_bits(value) > leading_bits(0x1p-1000) && leading_bits(value) < leading_bits(0x1p1000);
  return is_moderate ? fma(near, fma(-value, near, 1.0), near) : 0;
}

/// A row that stands for pivot, in shared memory.
template <class T, unsigned Width>
struct alignas(16) Candidate {
  T row[Width];
  T reciprocal;  ///< `quick_reciprocal` of the pivot
  int position;
  int is_doubtful;  ///< in a cluster: a guess chose it from a rival that is close

  __device__ void set_row(const T (&values)[Width], Step step) {
    step.for_each_pack<T, Width>(step.column, [&](unsigned first) {
      Pack<T> pack;
#pragma unroll
      for (unsigned i = 0; i < Pack<T>::size; ++i) {
        pack.items[i] = values[first + i];
      }
      Pack<T>::at(row + first) = pack;
    });
  }

  [[nodiscard]] __device__ T item(unsigned column) const { return row[column]; }
  [[nodiscard]] __device__ Pack<T> pack(unsigned first) const { return Pack<T>::at(row + first); }
};

}  // namespace peakline::detail::lu_kernels
