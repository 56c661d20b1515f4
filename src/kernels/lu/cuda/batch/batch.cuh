#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/lu/cuda/view.cuh"

namespace peakline::detail::lu_kernels {

/// Matrices that one kernel factors whole.
template <class T>
struct Batch {
  View<T> view;
  std::int32_t* pivots;
  std::int32_t* info;
  std::size_t count;
  unsigned n;
  unsigned ahead = 0;  ///< how many matrices later is the one that is brought to L2
};

/// The shuffle shows the compiler that branches on it do not split the warp.
__device__ inline unsigned uniform_warp_index() { return cu::shuffle(warp_index(), 0); }

/// The element some columns further on. The compiler would take up to four instructions for this.
template <class T>
__device__ T* across(T* element, unsigned columns, unsigned leading) {
  T* result = nullptr;  // NOLINT(misc-const-correctness): the assembly writes it
  asm("mad.wide.u32 %0, %1, %2, %3;"
      : "=l"(result)
      : "r"(leading), "r"(columns * static_cast<unsigned>(sizeof(T))), "l"(element));
  __builtin_assume(__isGlobal(result));
  return result;
}

}  // namespace peakline::detail::lu_kernels
