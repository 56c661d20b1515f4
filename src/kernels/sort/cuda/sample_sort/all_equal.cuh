#pragma once

#include "kernels/sort/cuda/sample_sort/partition.cuh"

namespace peakline::detail::sample_sort {

/// Every block calls it, and learns whether all keys are equal. If so, they are now in the output.
template <class Shape>
__device__ bool copy_if_all_equal(const Job<typename Shape::Key>& job,
                                  const Exchange<Shape>& exchange, unsigned launch) {
  const auto key = job.input[0];
  const Tile<Shape> tile(job, exchange);
  bool are_equal = true;
#pragma unroll
  for (unsigned i = 0; i < Shape::tile_items; ++i) {
    are_equal &= i >= tile.held || tile.words[i] == key;
  }
  int vote = __syncthreads_and(are_equal ? 1 : 0);
  if (threadIdx.x == 0) {
    exchange.board.template post<int>(launch, exchange.vote_word(blockIdx.x), {even_round, vote});
  }
  if (vote != 0 && threadIdx.x < gridDim.x) {
    vote = exchange.board.await(launch, exchange.vote_word(threadIdx.x), 0).value;
  }
  if (__syncthreads_and(vote) == 0) {
    return false;
  }
  if (job.output != job.input) {
#pragma unroll 1
    for (unsigned at = blockIdx.x * Shape::threads + threadIdx.x; at < job.count;
         at += gridDim.x * Shape::threads) {
      job.output[at] = key;
    }
  }
  return true;
}

}  // namespace peakline::detail::sample_sort
