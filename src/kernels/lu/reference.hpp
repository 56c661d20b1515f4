#pragma once

// The serial definitions that every back end is tested against, for one matrix.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace peakline::detail {

/// Returns `info`. Of several largest candidates, the first is the pivot.
template <class T>
std::int32_t reference_lu(T* matrix, std::size_t n, std::size_t leading, std::int32_t* pivots) {
  std::int32_t info = 0;
  for (std::size_t k = 0; k < n; ++k) {
    T* const multipliers = matrix + k * leading;
    std::size_t pivot = k;
    for (std::size_t i = k + 1; i < n; ++i) {
      pivot = std::abs(multipliers[i]) > std::abs(multipliers[pivot]) ? i : pivot;
    }
    pivots[k] = static_cast<std::int32_t>(pivot + 1);
    for (std::size_t j = 0; j < n; ++j) {
      std::swap(matrix[j * leading + k], matrix[j * leading + pivot]);
    }
    if (multipliers[k] != 0) {
      for (std::size_t i = k + 1; i < n; ++i) {
        multipliers[i] /= multipliers[k];
      }
    } else if (info == 0) {
      info = pivots[k];
    }
    for (std::size_t j = k + 1; j < n; ++j) {
      T* const column = matrix + j * leading;
      for (std::size_t i = k + 1; i < n; ++i) {
        column[i] -= multipliers[i] * column[k];
      }
    }
  }
  return info;
}

/// Overwrites one right side.
template <class T>
void reference_lu_solve(const T* factors, std::size_t n, std::size_t leading,
                        const std::int32_t* pivots, T* side) {
  for (std::size_t k = 0; k < n; ++k) {
    if (pivots[k] >= 1 && std::cmp_less_equal(pivots[k], n)) {
      std::swap(side[k], side[pivots[k] - 1]);
    }
  }
  for (std::size_t k = 0; k < n; ++k) {
    for (std::size_t i = k + 1; i < n; ++i) {
      side[i] -= factors[k * leading + i] * side[k];
    }
  }
  for (std::size_t k = n; k-- > 0;) {
    side[k] /= factors[k * leading + k];
    for (std::size_t i = 0; i < k; ++i) {
      side[i] -= factors[k * leading + i] * side[k];
    }
  }
}

}  // namespace peakline::detail
