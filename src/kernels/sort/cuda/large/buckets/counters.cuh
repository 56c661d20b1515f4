#pragma once

#include <peakline/cuda/block.cuh>

#include "kernels/sort/cuda/large/rows.cuh"

namespace peakline::detail::radix::large {

/// The counters of an unstable counting sort in shared memory: `clear`, `count` each item, `scan`,
/// and `take` each item's position, with a barrier after each step.
template <unsigned Threads, unsigned PerThread>
class Counters {
  static_assert(PerThread % 8 == 4, "an odd number of vectors a thread meets no bank conflict");

 public:
  static constexpr unsigned size = Threads * PerThread - warp_size;

  /// Each thread clears its own, from `first_own()` on.
  __device__ void clear() {
#pragma unroll
    for (unsigned i = 0; i < vectors; ++i) {
      own()[i] = uint4{};
    }
  }

  /// Padding has counters of its own after the rest, since a branch round an atomic is slow.
  __device__ unsigned* choose(bool is_item, unsigned counter) {
    return &words_[is_item ? counter : size + lane_index()];
  }

  __device__ static void count(unsigned* counter) { atomicAdd(counter, 1U); }

  __device__ void scan() {
    __shared__ cu::BlockScan<unsigned, Threads> block;
    unsigned sum = 0;
#pragma unroll
    for (unsigned i = 0; i < vectors; ++i) {
      const auto [x, y, z, w] = own()[i];
      sum += x + y + z + w;
    }
    sum = block.scan(sum, cu::Sum<unsigned>{}, 0).exclusive;
#pragma unroll
    for (unsigned i = 0; i < vectors; ++i) {
      const auto [x, y, z, w] = own()[i];  // again, since the items fill the registers
      own()[i] = {sum, sum + x, sum + x + y, sum + x + y + z};
      sum += x + y + z + w;
    }
  }

  /// Calls `put(item, position)`. A few atomics at a time are in flight.
  template <unsigned Items, class CounterOf, class Put>
  __device__ static void take(CounterOf counter_of, Put put) {
    constexpr unsigned ahead = 4;
    unsigned positions[Items];
#pragma unroll
    for (unsigned i = 0; i < Items + ahead; ++i) {
      if (i < Items) {
        positions[i] = atomicAdd(counter_of(i), 1U);
      }
      if (i >= ahead) {
        put(i - ahead, positions[i - ahead]);
      }
    }
  }

  __device__ static unsigned first_own() { return threadIdx.x * PerThread; }

  /// Once every position is taken, where the counter's items end.
  [[nodiscard]] __device__ unsigned end_of(unsigned counter) const { return words_[counter]; }

 private:
  static constexpr unsigned vectors = PerThread / 4;

  __device__ uint4* own() { return reinterpret_cast<uint4*>(&words_[first_own()]); }

  alignas(uint4) unsigned words_[size + warp_size];
};

}  // namespace peakline::detail::radix::large
