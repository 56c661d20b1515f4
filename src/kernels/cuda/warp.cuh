#pragma once

#include <cuda_runtime.h>

#include "kernels/operators.hpp"

namespace peakline::detail {

inline constexpr unsigned warp_size = 32;
inline constexpr unsigned all_lanes = 0xFFFFFFFFU;

__device__ inline unsigned lane_index() { return threadIdx.x % warp_size; }
__device__ inline unsigned warp_index() { return threadIdx.x / warp_size; }

/// Every lane gets the result. `op` must be commutative.
template <class T, class Op>
__device__ T warp_reduce(T value, Op op) {
#pragma unroll
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value = op(value, __shfl_xor_sync(all_lanes, value, distance));
  }
  return value;
}

#if __CUDA_ARCH__ >= 800
__device__ inline unsigned warp_reduce(unsigned value, Sum<unsigned> /*op*/) {
  return __reduce_add_sync(all_lanes, value);
}
#endif

template <class T>
struct WarpScan {
  T earlier_lanes;
  T total;
};

template <class T, class Op>
__device__ WarpScan<T> warp_scan(T value, Op op) {
#pragma unroll
  for (unsigned distance = 1; distance < warp_size; distance *= 2) {
    const T earlier = __shfl_up_sync(all_lanes, value, distance);
    if (lane_index() >= distance) {
      value = op(earlier, value);
    }
  }
  const T previous = __shfl_up_sync(all_lanes, value, 1);
  return {lane_index() == 0 ? Op::identity : previous,
          __shfl_sync(all_lanes, value, warp_size - 1)};
}

/// Warp 0 gets the result. Synchronise the block before `storage` is used again.
template <unsigned Threads, class T, class Op>
__device__ T block_reduce(T value, Op op, T (&storage)[Threads / warp_size]) {
  value = warp_reduce(value, op);
  if (lane_index() == 0) {
    storage[warp_index()] = value;
  }
  __syncthreads();
  if (warp_index() == 0) {
    value =
        warp_reduce(lane_index() < Threads / warp_size ? storage[lane_index()] : Op::identity, op);
  }
  return value;
}

}  // namespace peakline::detail
