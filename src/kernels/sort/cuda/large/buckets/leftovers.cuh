#pragma once

// Buckets left unsorted, as by a sentinel or an outlier, are put side by side in the spare
// memory, sorted there together by digits, and put back.

#include <peakline/cuda/block.cuh>

#include "kernels/sort/cuda/large/buckets/parts.cuh"

namespace peakline::detail::radix::large {

template <class Key, class Value>
__device__ void copy_item(Arrays<Key, Value> from, unsigned source, Arrays<Key, Value> to,
                          unsigned target) {
  to.keys[target] = from.keys[source];
  if constexpr (has_values<Value>) {
    to.values[target] = from.values[source];
  }
}

/// The buckets that are in the output but not sorted. What it points to starts as zeros.
struct Leftovers {
  struct Entry {
    unsigned bucket;
    unsigned begin;
  };

  unsigned buckets_in_part;
  unsigned* in_part;    ///< how many items
  unsigned* in_bucket;  ///< the same
  Entry* list;          ///< in any order

  template <class Key>
  __device__ void add(Route<Key>& route, unsigned bucket, Part stretch) const {
    atomicAdd(&route.leftover_items, stretch.size);
    atomicAdd(&in_part[bucket / buckets_in_part], stretch.size);
    in_bucket[bucket] = stretch.size;
    list[atomicAdd(&route.leftover_buckets, 1U)] = {bucket, stretch.begin};
  }
};

/// No cut has more ways.
inline constexpr unsigned leftover_threads = 512;

template <class Key, class Value>
__global__ void __launch_bounds__(leftover_threads)
    move_leftovers(const __grid_constant__ Job<Key, Value> job, Arrays<Key, Value> spare,
                   Leftovers leftovers, const Route<Key>* route, bool goes_back) {
  __shared__ cu::BlockScan<unsigned, leftover_threads> block;
  follow_last_kernel();
  if (route->way != Way::buckets || !route->has_few_leftovers(job.count)) {
    return;
  }
  for (unsigned which = blockIdx.x; which < route->leftover_buckets; which += gridDim.x) {
    const auto [bucket, begin] = leftovers.list[which];
    const unsigned part = bucket / leftovers.buckets_in_part;
    const unsigned sibling = part * leftovers.buckets_in_part + threadIdx.x;
    const unsigned earlier = (threadIdx.x < part ? leftovers.in_part[threadIdx.x] : 0) +
                             (sibling < bucket ? leftovers.in_bucket[sibling] : 0);
    const Arrays<Key, Value> home = job.output.from(begin);
    const Arrays<Key, Value> aside = spare.from(block.scan(earlier, cu::Sum<unsigned>{}, 0).total);
    const unsigned size = leftovers.in_bucket[bucket];
#pragma unroll 1
    for (unsigned at = threadIdx.x; at < size; at += leftover_threads) {
      copy_item(goes_back ? aside : home, at, goes_back ? home : aside, at);
    }
    __syncthreads();
  }
}

}  // namespace peakline::detail::radix::large
