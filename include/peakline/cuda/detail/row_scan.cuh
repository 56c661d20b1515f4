#pragma once

#include <cuda_runtime.h>

#include <peakline/cuda/detail/storage.cuh>
#include <peakline/cuda/vector.cuh>
#include <peakline/cuda/warp.cuh>

namespace peakline::detail {

/// An exclusive scan, by one warp, of `Rows` rows of 32 values. They are transposed through shared
/// memory, so that one warp scan serves all the rows.
template <class T, unsigned Rows>
class RowScan {
 public:
  __device__ T& of_row(unsigned row) { return at(row * cu::warp_size + cu::lane_index()); }

  /// Replaces each value with those before it combined, and returns the total.
  template <class Op>
  __device__ T scan(Op op, const T& identity) {
    __syncwarp();
    cu::Vector<T, Rows> earlier;
    T total = identity;
#pragma unroll
    for (unsigned i = 0; i < Rows; ++i) {
      earlier.items[i] = total;
      total = op(total, at(cu::lane_index() * Rows + i));
    }
    const cu::Scanned<T> lanes = cu::warp_scan(total, op, identity);
#pragma unroll
    for (unsigned i = 0; i < Rows; ++i) {
      at(cu::lane_index() * Rows + i) = op(lanes.exclusive, earlier.items[i]);
    }
    return lanes.total;
  }

 private:
  static constexpr unsigned size = Rows * cu::warp_size;
  static constexpr unsigned per_bank_row = sizeof(T) <= 16 ? 128 / sizeof(T) : size;

  /// A gap after each 128 bytes keeps both ways of access free of bank conflicts.
  __device__ T& at(unsigned index) { return values_[index + index / per_bank_row]; }

  SharedArray<T, size + size / per_bank_row> values_;
};

}  // namespace peakline::detail
