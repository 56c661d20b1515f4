#pragma once

#include "peaks/peaks.hpp"

namespace peakline::suite {

/// All of a block's `gpu_group_size` threads call it, and the first writes the sum of their totals
/// to `sums[block]`.
__device__ inline void write_block_sum(Word sum, Word* sums) {
  for (int distance = 16; distance > 0; distance /= 2) {
    sum += __shfl_xor_sync(~0U, sum, distance);
  }
  __shared__ Word warp_sums[gpu_group_size / 32];
  if (threadIdx.x % 32 == 0) {
    warp_sums[threadIdx.x / 32] = sum;
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    Word total = 0;
    for (const Word warp_sum : warp_sums) {
      total += warp_sum;
    }
    sums[blockIdx.x] = total;
  }
}

}  // namespace peakline::suite
