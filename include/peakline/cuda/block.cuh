#pragma once

// Reduce and scan across a block of `Threads` threads, a multiple of 32. Each piece is its own
// storage: declare it `__shared__`, alone or in a union. All threads make each call together, and
// the block must synchronise before the piece is used again.

#include <cuda_runtime.h>

#include <peakline/cuda/detail/row_scan.cuh>
#include <peakline/cuda/detail/storage.cuh>
#include <peakline/cuda/warp.cuh>
#include <type_traits>

namespace peakline::cu {

template <class T, unsigned Threads>
class BlockScan {
  static_assert(Threads % warp_size == 0 && Threads > 0 && Threads <= 1024);
  static constexpr unsigned warps = Threads / warp_size;

 public:
  template <class Op>
  __device__ Scanned<T> scan(T value, Op op, T identity) {
    if constexpr (by_one_warp) {
      rows_.of_row(warp_index()) = value;
      __syncthreads();
      if (warp_index() == 0) {
        const T total = rows_.scan(op, identity);
        if (lane_index() == 0) {
          totals_[0] = total;
        }
      }
      __syncthreads();
      const T exclusive = rows_.of_row(warp_index());
      return {exclusive, op(exclusive, value), totals_[0]};
    } else {
      const Scanned<T> lanes = warp_scan(value, op, identity);
      const Scanned<T> earlier = scan_warps(lanes.inclusive, op, identity);
      return {op(earlier.exclusive, lanes.exclusive), op(earlier.exclusive, lanes.inclusive),
              earlier.total};
    }
  }

  /// The same for one value a warp, which its last lane gives. All its lanes get the result.
  template <class Op>
  __device__ Scanned<T> scan_warps(T warp_value, Op op, T identity) {
    if (lane_index() == warp_size - 1) {
      totals_[warp_index()] = warp_value;
    }
    __syncthreads();
    if constexpr (warps > 8) {
      const Scanned<T> all =
          warp_scan(lane_index() < warps ? totals_[lane_index()] : identity, op, identity);
      return {shuffle(all.exclusive, warp_index()), shuffle(all.inclusive, warp_index()),
              all.total};
    } else {
      T exclusive = identity;
      T total = totals_[0];
#pragma unroll
      for (unsigned warp = 1; warp < warps; ++warp) {
        exclusive = warp == warp_index() ? total : exclusive;
        total = op(total, totals_[warp]);
      }
      return {exclusive, op(exclusive, totals_[warp_index()]), total};
    }
  }

 private:
  /// For a few small values a lane, one warp's scan of them all takes fewer instructions.
  static constexpr bool by_one_warp = sizeof(T) <= 8 && warps <= 8;
  struct Nothing {};

  detail::SharedArray<T, warps> totals_;
  std::conditional_t<by_one_warp, detail::RowScan<T, warps>, Nothing> rows_;
};

template <class T, unsigned Threads>
class BlockReduce {
  static_assert(Threads % warp_size == 0 && Threads > 0 && Threads <= 1024);
  static constexpr unsigned warps = Threads / warp_size;

 public:
  /// The threads' values combined in order. The first warp gets the result.
  template <class Op>
  __device__ T reduce(T value, Op op) {
    // Where order is free, each lane of the first warp combines a value from every warp.
    constexpr bool by_lanes = Commutative<Op> && is_small;
    const unsigned slot = by_lanes ? lane_index() : 0;
    constexpr unsigned stride = by_lanes ? warp_size : 1;
    if constexpr (!by_lanes) {
      value = warp_reduce(value, op);
    }
    if (warp_index() != 0 && lane_index() == slot) {
      values_[warp_index() * stride + slot] = value;
    }
    __syncthreads();
    if (warp_index() == 0) {
#pragma unroll
      for (unsigned warp = 1; warp < warps; ++warp) {
        value = op(value, values_[warp * stride + slot]);
      }
      if constexpr (by_lanes) {
        value = warp_reduce(value, op);
      }
    }
    return value;
  }

 private:
  static constexpr bool is_small = sizeof(T) <= 8;

  detail::SharedArray<T, is_small ? Threads : warps> values_;
};

}  // namespace peakline::cu
