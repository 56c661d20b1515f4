#pragma once

#include "kernels/cuda/instructions.cuh"
#include "kernels/top_k/cuda/selector.cuh"

namespace peakline::detail::selection {

/// Up to this many of a row are gathered in shared memory, where the block can sort them.
inline constexpr unsigned most_in_block = 1024;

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
/// misled. It takes `k` standings of dynamic shared memory, if k is at most `most_in_block`.
template <class Key>
__global__ void __launch_bounds__(most_threads)
    choose_best(const __grid_constant__ Job<Key> job, Shortlists<Key> lists, Ordering ordering) {
  // NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): CUDA's only spelling
  extern __shared__ uint4 dynamic_shared[];
  __shared__ Selector<Key> selector;
  __shared__ unsigned chosen;
  auto* gathered = reinterpret_cast<Standing<Key>*>(dynamic_shared);
  const Key* row = job.row(blockIdx.x);
  const std::size_t first_output = std::size_t{blockIdx.x} * job.k;
  const std::uint64_t row_tag =
      ordering.row_shift == 0 ? 0 : std::uint64_t{blockIdx.x} << ordering.row_shift;

  follow_last_kernel();
  if (threadIdx.x == 0) {
    chosen = 0;
  }
  const bool gathers = job.k <= most_in_block;
  const auto take = [&](Standing<Key> standing, bool /*is_kth*/) {
    const unsigned at = atomicAdd(&chosen, 1U);
    if (gathers) {
      gathered[at] = standing;
    } else {
      job.indices[first_output + at] = static_cast<unsigned>(standing);
    }
  };
  const unsigned size = lists.capacity == 0 ? 0 : lists.sizes[blockIdx.x].elements;
  if (size >= job.k && size <= lists.capacity) {
    const Standing<Key>* listed = lists.standings + std::size_t{blockIdx.x} * lists.capacity;
    const auto for_each = [&](const auto& visitor) {
      for_each_number(size, [&](unsigned at) { return listed[at]; }, visitor);
    };
    selector.pick(for_each, size, job.length, job.k, take);
  } else {
    const auto for_each = [&](const auto& visitor) {
      for_each_number(job.length, [&](unsigned at) { return job.standing(row[at], at); }, visitor);
    };
    selector.pick(for_each, job.length, job.length, job.k, take);
  }

  sort_shared(gathered, ordering.sorts_in_block ? job.k : 0);
  for (std::size_t at = threadIdx.x; at < job.k; at += blockDim.x) {
    const std::uint64_t index =
        gathers ? static_cast<unsigned>(gathered[at]) : job.indices[first_output + at];
    job.values[first_output + at] = row[index];
    job.indices[first_output + at] = row_tag | index;
  }
}

}  // namespace peakline::detail::selection
