#pragma once

#include "kernels/sort/cuda/sample_sort/bucket_sort.cuh"
#include "kernels/sort/cuda/sample_sort/partition.cuh"
#include "kernels/sort/cuda/sample_sort/splitters.cuh"

namespace peakline::detail::sample_sort {

/// A block's shared memory.
template <class Shape>
struct Block {
  BucketSort<Shape> sorter;
  Partition<Shape> partition;
  Splitters<Shape> splitters;

  /// The whole block calls it before a round, between barriers.
  __device__ void clear() {
    partition.clear();
    sorter.clear();
  }
};

}  // namespace peakline::detail::sample_sort
