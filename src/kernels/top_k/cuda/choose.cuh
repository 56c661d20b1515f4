#pragma once

#include "kernels/top_k/cuda/cut_off.cuh"
#include "kernels/top_k/cuda/job.cuh"

namespace peakline::detail::selection {

/// Up to this many of a row are sorted by the block that chose them.
inline constexpr unsigned most_sorted_in_block = 1024;

/// A bitonic network that only ever puts the lower number first, so that missing numbers count as
/// the greatest and `count` need be no power of two.
template <class Number>
__device__ void sort_shared(Number* numbers, unsigned count) {
  for (unsigned half = 1; half < count; half *= 2) {
    for (unsigned distance = half; distance != 0; distance /= 2) {
      __syncthreads();
      for (unsigned pair = threadIdx.x;; pair += blockDim.x) {
        const unsigned low = pair + (pair & ~(distance - 1));
        const unsigned high = low ^ (distance == half ? 2 * half - 1 : distance);
        if (low >= count) {
          break;
        }
        if (high < count && numbers[high] < numbers[low]) {
          const Number lower = numbers[high];
          numbers[high] = numbers[low];
          numbers[low] = lower;
        }
      }
    }
  }
  __syncthreads();
}

/// What follows the choice of a row's best.
struct Ordering {
  bool sorts_in_block;
  unsigned row_shift;  ///< unless 0, each index gets its row above this bit, for a later sort
};

/// One block a row: chooses from its shortlist, or from the row itself if it has none or the sample
/// misled. To sort, it takes `k` standings of dynamic shared memory.
template <class Key>
__global__ void __launch_bounds__(most_threads)
    choose_best(const __grid_constant__ Job<Key> job, Shortlists<Key> lists, Ordering ordering) {
  extern __shared__ uint4 dynamic_shared[];
  __shared__ CutOff<Standing<Key>> cut_off;
  __shared__ unsigned chosen;
  auto* to_sort = reinterpret_cast<Standing<Key>*>(dynamic_shared);
  const Key* row = job.row(blockIdx.x);
  const std::size_t first_output = std::size_t{blockIdx.x} * job.k;
  const std::uint64_t row_tag =
      ordering.row_shift == 0 ? 0 : std::uint64_t{blockIdx.x} << ordering.row_shift;

  if (threadIdx.x == 0) {
    chosen = 0;
  }
  __syncthreads();
  const auto choose = [&](unsigned count, const auto& standing_at, Standing<Key> most) {
    const Standing<Key> cut = cut_off.find(count, standing_at, job.k, most);
    for_each_number(count, standing_at, [&](Standing<Key> standing) {
      if (standing <= cut) {
        const unsigned at = atomicAdd(&chosen, 1U);
        if (ordering.sorts_in_block) {
          to_sort[at] = standing;
        } else {
          job.indices[first_output + at] = static_cast<unsigned>(standing);
        }
      }
    });
  };
  const unsigned listed = lists.capacity == 0 ? 0 : lists.sizes[blockIdx.x];
  if (listed >= job.k && listed <= lists.capacity) {
    const Standing<Key>* list = lists.standings + std::size_t{blockIdx.x} * lists.capacity;
    choose(listed, [&](unsigned at) { return list[at]; }, lists.bars[blockIdx.x]);
  } else {
    choose(job.length, [&](unsigned at) { return job.standing(row[at], at); }, worst_standing<Key>);
  }

  sort_shared(to_sort, ordering.sorts_in_block ? job.k : 0);
  for (std::size_t at = threadIdx.x; at < job.k; at += blockDim.x) {
    const std::uint64_t index = ordering.sorts_in_block ? static_cast<unsigned>(to_sort[at])
                                                        : job.indices[first_output + at];
    job.values[first_output + at] = row[index];
    job.indices[first_output + at] = row_tag | index;
  }
}

}  // namespace peakline::detail::selection
