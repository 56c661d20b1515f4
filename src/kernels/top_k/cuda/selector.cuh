#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <peakline/cuda/detail/instructions.cuh>
#include <peakline/cuda/warp.cuh>

#include "kernels/top_k/cuda/job.cuh"

namespace peakline::detail::selection {

inline constexpr unsigned most_threads = 1024;

/// The block calls `visitor(number_at(i))` for every i under `count`, with several loads in flight.
template <class NumberAt, class Visitor>
__device__ void for_each_number(unsigned count, const NumberAt& number_at, const Visitor& visitor) {
  using Number = decltype(number_at(0));
  constexpr unsigned loads = 64 / sizeof(Number);
  // NOLINTNEXTLINE(bugprone-implicit-widening-*): the step is a few thousand
  for (std::uint64_t done = 0; done < count; done += loads * blockDim.x) {
    const auto first = static_cast<unsigned>(done);
    Number numbers[loads];
#pragma unroll
    for (unsigned i = 0; i < loads; ++i) {
      numbers[i] = number_at(first + min(i * blockDim.x + threadIdx.x, count - first - 1));
    }
#pragma unroll
    for (unsigned i = 0; i < loads; ++i) {
      if (i * blockDim.x + threadIdx.x < count - first) {
        visitor(numbers[i]);
      }
    }
  }
}

/// Picks the best k of some standings. It lives in shared memory, and the whole block, whose size
/// is a power of two, makes each call. `for_each(visitor)` shares the standings among the threads.
///
/// Each read counts the standings of a range into buckets, and the bucket that holds the k-th is
/// the next range. Once that holds few, they are compared with each other.
template <class Key>
class Selector {
  using Number = Standing<Key>;

 public:
  /// Calls `take(standing, is_kth)` for each of the best k of `count`, from a row of `length`.
  template <class ForEach, class Take>
  __device__ void pick(const ForEach& for_each, unsigned count, unsigned length, unsigned k,
                       const Take& take) {
    if (threadIdx.x == 0) {
      close_count_ = 0;
    }
    Range range{0, standing_of(~Key{0}, length - 1)};
    while (count > min(blockDim.x, most_close)) {
      if (rank_of<Key>(range.low) != rank_of<Key>(range.high)) {
        range = trimmed(for_each, range, length);
      }
      const unsigned shift = shift_for(range.high - range.low);
      count_buckets(for_each, range, shift);
      const Bucket bucket = bucket_of(k);
      range.low += Number{bucket.index} << shift;
      if (const Number width = (Number{1} << shift) - 1; range.high - range.low > width) {
        range.high = range.low + width;
      }
      k -= bucket.before;
      count = bucket.size;
    }

    __syncthreads();
    for_each([&](Number number) {
      if (number < range.low) {
        take(number, false);
      } else if (number <= range.high) {
        close_[atomicAdd(&close_count_, 1U)] = number;
      }
    });
    __syncthreads();
    if (threadIdx.x < count) {
      const Number own = close_[threadIdx.x];
      unsigned better = 0;
#pragma unroll 8
      for (unsigned other = 0; other < count; ++other) {
        better += close_[other] < own ? 1 : 0;
      }
      if (better < k) {
        take(own, better == k - 1);
      }
    }
  }

 private:
  static constexpr unsigned buckets_a_thread = 4;
  static constexpr unsigned most_close = 128;

  struct Range {
    Number low, high;

    [[nodiscard]] __device__ bool holds(Number number) const { return number - low <= high - low; }
  };

  struct Bucket {
    unsigned index, before, size;
  };

  __device__ static unsigned shift_for(Number span) {
    // NOLINTNEXTLINE(misc-const-correctness): only wide numbers change it
    int bits = 64 - __clzll(static_cast<long long>(span));
    if constexpr (sizeof(Number) > 8) {
      if (span >> 64U != 0) {
        bits = 128 - __clzll(static_cast<long long>(span >> 64U));
      }
    }
    const auto bucket_bits = static_cast<int>(highest_bit(blockDim.x * buckets_a_thread));
    return static_cast<unsigned>(max(bits - bucket_bits, 0));
  }

  /// Cut to the ranks that occur in it, so that no bucket is spent on bits that they share.
  template <class ForEach>
  __device__ Range trimmed(const ForEach& for_each, Range range, unsigned length) {
    Key least = ~Key{0};
    Key greatest = 0;
    for_each([&](Number number) {
      if (range.holds(number)) {
        least = min(least, rank_of<Key>(number));
        greatest = max(greatest, rank_of<Key>(number));
      }
    });
    least = cu::warp_reduce(least, cu::Min<Key>{});
    greatest = cu::warp_reduce(greatest, cu::Max<Key>{});
    if (cu::lane_index() == 0) {
      least_[cu::warp_index()] = least;
      greatest_[cu::warp_index()] = greatest;
    }
    __syncthreads();
    const unsigned warp = cu::lane_index() % (blockDim.x / cu::warp_size);
    const Number low = standing_of(cu::warp_reduce(least_[warp], cu::Min<Key>{}), 0);
    const Number high = standing_of(cu::warp_reduce(greatest_[warp], cu::Max<Key>{}), length - 1);
    return {low > range.low ? low : range.low, high < range.high ? high : range.high};
  }

  template <class ForEach>
  __device__ void count_buckets(const ForEach& for_each, Range range, unsigned shift) {
    buckets_[threadIdx.x] = uint4{};
    __syncthreads();
    for_each([&](Number number) {
      if (range.holds(number)) {
        const auto bucket = static_cast<unsigned>((number - range.low) >> shift);
        atomicAdd(reinterpret_cast<unsigned*>(buckets_) + bucket, 1U);
      }
    });
    __syncthreads();
  }

  __device__ Bucket bucket_of(unsigned k) {
    const uint4 own = buckets_[threadIdx.x];
    const cu::Sum<unsigned> sum;
    const auto lanes = cu::warp_scan(own.x + own.y + own.z + own.w, sum, 0);
    if (cu::lane_index() == 0) {
      warp_totals_[cu::warp_index()] = lanes.total;
    }
    __syncthreads();
    Bucket bucket{.index = threadIdx.x * buckets_a_thread, .before = lanes.exclusive, .size = 0};
    bucket.before += cu::warp_reduce(
        cu::lane_index() < cu::warp_index() ? warp_totals_[cu::lane_index()] : 0, sum);
    for (const unsigned size : {own.x, own.y, own.z, own.w}) {
      if (bucket.before < k && k <= bucket.before + size) {
        found_ = {bucket.index, bucket.before, size};
      }
      bucket.before += size;
      ++bucket.index;
    }
    __syncthreads();
    return found_;
  }

  uint4 buckets_[most_threads];
  Number close_[most_close];
  Key least_[most_threads / cu::warp_size];
  Key greatest_[most_threads / cu::warp_size];
  unsigned warp_totals_[most_threads / cu::warp_size];
  unsigned close_count_;
  Bucket found_;
};

}  // namespace peakline::detail::selection
