#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <peakline/cuda/warp.cuh>

namespace peakline::detail::selection {

inline constexpr unsigned most_threads = 1024;

/// The block calls `visitor(number_at(i))` for every i under `count`, with several loads in flight.
template <class NumberAt, class Visitor>
__device__ void for_each_number(unsigned count, const NumberAt& number_at, const Visitor& visitor) {
  constexpr unsigned loads = 8;
  for (std::uint64_t done = 0; done < count; done += loads * blockDim.x) {
    const auto first = static_cast<unsigned>(done);
    decltype(number_at(0)) numbers[loads];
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

/// Finds a number that exactly k of some distinct numbers do not exceed. It lives in shared memory,
/// and the whole block calls it.
///
/// Each read of the numbers counts those of a range into buckets, and the bucket that holds the
/// k-th is the next range. The least and the greatest seen trim it, which skips what they share.
template <class Number>
class CutOff {
 public:
  /// The numbers are at most `most`.
  template <class NumberAt>
  __device__ Number find(unsigned count, const NumberAt& number_at, unsigned k, Number most) {
    Range range{0, most};
    for (unsigned inside = count; inside != k;) {
      const unsigned shift = shift_for(range.high - range.low);
      const Range seen = count_buckets(count, number_at, range, shift);
      const Bucket bucket = bucket_of(k);
      const Number low = range.low + (Number{bucket.index} << shift);
      const Number width = (Number{1} << shift) - 1;
      range = {low < seen.low ? seen.low : low, seen.high - low < width ? seen.high : low + width};
      k -= bucket.before;
      inside = bucket.size;
    }
    return range.high;
  }

 private:
  static constexpr unsigned buckets_a_thread = 4;

  struct Range {
    Number low, high;
  };

  struct Bucket {
    unsigned index, before, size;
  };

  __device__ static unsigned shift_for(Number span) {
    unsigned bits = 64 - static_cast<unsigned>(__clzll(static_cast<long long>(span)));
    if constexpr (sizeof(Number) > 8) {
      if (span >> 64U != 0) {
        bits = 128 - static_cast<unsigned>(__clzll(static_cast<long long>(span >> 64U)));
      }
    }
    const auto bucket_bits =
        static_cast<unsigned>(31 - __clz(static_cast<int>(blockDim.x * buckets_a_thread)));
    return max(bits, bucket_bits) - bucket_bits;
  }

  __device__ static Range hull(Range range) {
    return {cu::warp_reduce(range.low, cu::Min<Number>{}),
            cu::warp_reduce(range.high, cu::Max<Number>{})};
  }

  template <class NumberAt>
  __device__ Range count_buckets(unsigned count, const NumberAt& number_at, Range range,
                                 unsigned shift) {
    buckets_[threadIdx.x] = uint4{};
    __syncthreads();
    Range seen{range.high, range.low};
    for_each_number(count, number_at, [&](Number number) {
      if (number - range.low <= range.high - range.low) {
        const auto bucket = static_cast<unsigned>((number - range.low) >> shift);
        atomicAdd(reinterpret_cast<unsigned*>(buckets_) + bucket, 1U);
        seen = {number < seen.low ? number : seen.low, number > seen.high ? number : seen.high};
      }
    });
    seen = hull(seen);
    if (cu::lane_index() == 0) {
      warp_ranges_[cu::warp_index()] = seen;
    }
    __syncthreads();
    return hull(warp_ranges_[min(cu::lane_index(), blockDim.x / cu::warp_size - 1)]);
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
  Range warp_ranges_[most_threads / cu::warp_size];
  unsigned warp_totals_[most_threads / cu::warp_size];
  Bucket found_;
};

}  // namespace peakline::detail::selection
