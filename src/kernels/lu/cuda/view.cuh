#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <peakline/cuda/vector.cuh>
#include <peakline/cuda/warp.cuh>

#include "kernels/cuda/instructions.cuh"

namespace peakline::detail::lu_kernels {

using cu::lane_index;
using cu::warp_index;
using cu::warp_size;

template <class Layout>
__device__ Layout* dynamic_shared() {
  // NOLINTNEXTLINE(*-avoid-non-const-global-variables): it is the block's own
  extern __shared__ uint4 dynamic_bytes[];
  return reinterpret_cast<Layout*>(dynamic_bytes);
}

/// 16 bytes of a column, which one instruction moves.
template <class T>
struct alignas(16) Pack {
  static constexpr unsigned size = cu::vector_width<T>;

  __device__ static Pack& at(T* address) { return *reinterpret_cast<Pack*>(address); }
  __device__ static const Pack& at(const T* address) {
    return *reinterpret_cast<const Pack*>(address);
  }

  T items[size];
};

/// The same corner of each matrix of a batch, stored by columns.
template <class T>
struct View {
  T* corner;
  std::size_t leading;
  std::size_t matrix_stride;

  [[nodiscard]] __host__ __device__ T* at(std::size_t matrix, std::size_t row,
                                          std::size_t column) const {
    return corner + matrix * matrix_stride + column * leading + row;
  }

  [[nodiscard]] __host__ __device__ View from(std::size_t row, std::size_t column) const {
    return {at(0, row, column), leading, matrix_stride};
  }

  [[nodiscard]] __host__ __device__ View<const T> to_read() const {
    return {corner, leading, matrix_stride};
  }

  /// Whether every column starts with a whole Pack.
  [[nodiscard]] __host__ __device__ bool is_aligned() const {
    return (reinterpret_cast<std::uintptr_t>(corner) | leading * sizeof(T)) % sizeof(uint4) == 0;
  }
};

}  // namespace peakline::detail::lu_kernels
