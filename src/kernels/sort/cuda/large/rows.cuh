#pragma once

// How a block holds a tile, and writes it.

#include "kernels/sort/cuda/job.cuh"

namespace peakline::detail::radix::large {

/// A block's dynamic shared memory.
template <class T>
__device__ T& dynamic_shared_as() {
  // NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): CUDA's only spelling
  extern __shared__ uint4 dynamic_shared[];
  return *reinterpret_cast<T*>(dynamic_shared);
}

/// Where a thread's item lies in a tile. A warp holds a contiguous span, as rows of 32.
template <unsigned Items>
__device__ unsigned position_of(unsigned item) {
  return (warp_index() * Items + item) * warp_size + lane_index();
}

/// Whether that position is below `size`.
template <unsigned Items>
__device__ bool is_among(unsigned size, unsigned item) {
  return static_cast<int>(item * warp_size) < static_cast<int>(size - position_of<Items>(0));
}

/// Calls `store(position)` for `size` positions, so that a warp writes whole lines of `to`.
template <unsigned Threads, unsigned Items, class T, class Store>
__device__ void for_each_in_lines(const T* to, unsigned size, const Store& store) {
  const auto skew = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(to) / sizeof(T));
  const int first = static_cast<int>(threadIdx.x % Threads) - static_cast<int>(skew % warp_size);
  const int left = static_cast<int>(size) - first;
#pragma unroll
  for (int offset = 0; offset <= int{Items * Threads}; offset += Threads) {
    if (offset < left && (offset != 0 || first >= 0)) {
      store(first, offset);
    }
  }
}

}  // namespace peakline::detail::radix::large
