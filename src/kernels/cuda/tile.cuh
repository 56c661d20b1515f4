#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "kernels/cuda/vector.cuh"
#include "kernels/cuda/warp.cuh"

namespace peakline::detail {

/// One thread's part of a block's tile. A warp owns a contiguous run of the tile, as `Rows` rows
/// of 32 vectors, so every access is coalesced with no trip through shared memory.
template <class T, unsigned Threads, unsigned Rows>
struct Tile {
  static constexpr unsigned warps = Threads / warp_size;
  static constexpr unsigned size = Threads * Rows * Vector<T>::size;

  Vector<T> rows[Rows];

  __host__ __device__ static constexpr std::size_t tiles_in(std::size_t count) {
    return (count + size - 1) / size;
  }

  __device__ static void prefetch(const T* data, std::size_t count, std::size_t tile) {
    block_prefetch(data + tile * size, length(count, tile) * sizeof(T));
  }

  /// An element's place does not depend on alignment, so neither does a float result.
  template <Eviction eviction>
  __device__ void load(const T* data, std::size_t count, std::size_t tile, T filler) {
    const T* begin = data + tile * size;
    if (const unsigned valid = length(count, tile); valid == size && is_vector_aligned(data)) {
#pragma unroll
      for (unsigned row = 0; row < Rows; ++row) {
        rows[row] = load_aligned<eviction>(begin + place(row));
      }
    } else {
#pragma unroll
      for (unsigned row = 0; row < Rows; ++row) {
        rows[row] = load_guarded(begin, place(row), valid, filler);
      }
    }
  }

  __device__ void store(T* data, std::size_t count, std::size_t tile) const {
    T* begin = data + tile * size;
    if (const unsigned valid = length(count, tile); valid == size && is_vector_aligned(data)) {
#pragma unroll
      for (unsigned row = 0; row < Rows; ++row) {
        store_aligned(begin + place(row), rows[row]);
      }
    } else {
#pragma unroll
      for (unsigned row = 0; row < Rows; ++row) {
        store_guarded(begin, place(row), valid, rows[row]);
      }
    }
  }

  template <class Op>
  __device__ T reduce_row(unsigned row, Op op) const {
    T total = rows[row].items[0];
#pragma unroll
    for (unsigned i = 1; i < Vector<T>::size; ++i) {
      total = op(total, rows[row].items[i]);
    }
    return total;
  }

  /// This thread's elements alone. They are not adjacent, so `op` must be commutative.
  template <class Op>
  __device__ T reduce(Op op) const {
    T total = reduce_row(0, op);
#pragma unroll
    for (unsigned row = 1; row < Rows; ++row) {
      total = op(total, reduce_row(row, op));
    }
    return total;
  }

 private:
  __device__ static unsigned place(unsigned row) {
    return ((warp_index() * Rows + row) * warp_size + lane_index()) * Vector<T>::size;
  }

  __device__ static unsigned length(std::size_t count, std::size_t tile) {
    const std::size_t left = count - tile * size;
    return left < size ? static_cast<unsigned>(left) : size;
  }
};

}  // namespace peakline::detail
