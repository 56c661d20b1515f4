#pragma once

// The best few of short rows, as when each token picks its experts. A warp holds a row in
// registers, and finds the best in order, one at a time.

#include <peakline/cuda/warp.cuh>

#include "kernels/top_k/cuda/job.cuh"
#include "support/arithmetic.hpp"

namespace peakline::detail::selection {

inline constexpr unsigned short_rows_a_block = 4;
inline constexpr unsigned most_items_a_lane = 32;

/// Each of the k searches passes over all of a lane's items.
[[nodiscard]] inline bool suits_a_warp(std::size_t length, std::size_t k) {
  constexpr std::size_t most_comparisons = 256;
  const std::size_t items = divide_up(length, cu::warp_size);
  return items <= most_items_a_lane && k <= cu::warp_size && k * items <= most_comparisons;
}

template <class Key, unsigned Items>
__global__ void __launch_bounds__(short_rows_a_block* cu::warp_size)
    choose_in_warps(const __grid_constant__ Job<Key> job, unsigned rows) {
  const std::size_t row_index = blockIdx.x * short_rows_a_block + cu::warp_index();
  if (row_index >= rows) {
    return;
  }
  const Key* row = job.row(row_index);
  // Places past the end repeat the last element, so they are taken with it.
  Standing<Key> standings[Items];
#pragma unroll
  for (unsigned item = 0; item < Items; ++item) {
    const unsigned index = min(item * cu::warp_size + cu::lane_index(), job.length - 1);
    standings[item] = job.standing(row[index], index);
  }

  Standing<Key> least_left = 0;
  unsigned own_index = 0;
  for (unsigned place = 0; place < job.k; ++place) {
    Standing<Key> best = ~Standing<Key>{0};
#pragma unroll
    for (const Standing<Key> standing : standings) {
      best = standing >= least_left && standing < best ? standing : best;
    }
    const Key rank = cu::warp_reduce(rank_of<Key>(best), cu::Min<Key>{});
    const unsigned index = cu::warp_reduce(
        rank_of<Key>(best) == rank ? static_cast<unsigned>(best) : ~0U, cu::Min<unsigned>{});
    least_left = standing_of(rank, index + 1);
    own_index = place == cu::lane_index() ? index : own_index;
  }
  if (cu::lane_index() < job.k) {
    job.values[row_index * job.k + cu::lane_index()] = row[own_index];
    job.indices[row_index * job.k + cu::lane_index()] = own_index;
  }
}

}  // namespace peakline::detail::selection
