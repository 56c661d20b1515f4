#pragma once

// Reduce and scan across a warp, for any trivially copyable type and associative operator. Blocks
// are one-dimensional, and all 32 lanes make each call together.

#include <cuda_runtime.h>

#include <concepts>
#include <peakline/cuda/detail/storage.cuh>
#include <peakline/cuda/operators.cuh>
#include <type_traits>

namespace peakline {

namespace detail {

template <class T, class Shuffle>
__device__ T shuffle_words(const T& value, Shuffle shuffle) {
  Words<T> parts = Words<T>::of(value);
#pragma unroll
  for (unsigned& word : parts.words) {
    word = shuffle(word);
  }
  return parts.value(value);
}

template <class T, class Op>
concept IntegerSum = std::integral<T> && sizeof(T) <= 8 && std::same_as<Op, Sum<T>>;

}  // namespace detail

namespace cu {

inline constexpr unsigned warp_size = 32;
inline constexpr unsigned all_lanes = 0xFFFFFFFFU;

__device__ inline unsigned lane_index() { return threadIdx.x % warp_size; }
__device__ inline unsigned warp_index() { return threadIdx.x / warp_size; }

/// The value that `lane` holds.
template <class T>
__device__ T shuffle(const T& value, unsigned lane) {
  return detail::shuffle_words(
      value, [=](unsigned word) { return __shfl_sync(all_lanes, word, static_cast<int>(lane)); });
}

/// The value `distance` lanes earlier; a lane with none gets its own.
template <class T>
__device__ T shuffle_up(const T& value, unsigned distance) {
  return detail::shuffle_words(
      value, [=](unsigned word) { return __shfl_up_sync(all_lanes, word, distance); });
}

/// The lanes' values combined in order. Every lane gets the result.
template <class T, class Op>
__device__ T warp_reduce(T value, Op op) {
#if __CUDA_ARCH__ >= 800
  if constexpr (detail::IntegerSum<T, Op> && sizeof(T) <= 4) {
    return static_cast<T>(__reduce_add_sync(all_lanes, static_cast<unsigned>(value)));
  } else if constexpr (detail::IntegerSum<T, Op>) {
    // The hardware sums 32 bits, which hold 32 pieces of 24 bits without a carry.
    unsigned long long total = 0;
#pragma unroll
    for (unsigned shift = 0; shift < 64; shift += 24) {
      const auto piece = static_cast<unsigned>(static_cast<unsigned long long>(value) >> shift);
      total += static_cast<unsigned long long>(__reduce_add_sync(all_lanes, piece & 0xFFFFFFU))
               << shift;
    }
    return static_cast<T>(total);
  } else if constexpr (std::integral<T> && sizeof(T) <= 4 && std::same_as<Op, Min<T>>) {
    return static_cast<T>(__reduce_min_sync(all_lanes, +value));
  } else if constexpr (std::integral<T> && sizeof(T) <= 4 && std::same_as<Op, Max<T>>) {
    return static_cast<T>(__reduce_max_sync(all_lanes, +value));
  } else
#endif
  {
#pragma unroll
    for (int distance = 1; distance < int{warp_size}; distance *= 2) {
      const T other = detail::shuffle_words(
          value, [=](unsigned word) { return __shfl_xor_sync(all_lanes, word, distance); });
      const bool is_later = !Commutative<Op> && (lane_index() & distance) != 0;
      value = op(is_later ? other : value, is_later ? value : other);
    }
    return value;
  }
}

/// What a scan gives each thread.
template <class T>
struct Scanned {
  T exclusive;  ///< the earlier threads' values combined; the identity in the first
  T inclusive;  ///< with this thread's own
  T total;      ///< all of them
};

template <class T, class Op>
__device__ Scanned<T> warp_scan(T value, Op op, std::type_identity_t<T> identity) {
  T inclusive = value;
#pragma unroll
  for (unsigned distance = 1; distance < warp_size; distance *= 2) {
    const T earlier = shuffle_up(inclusive, distance);
    if (lane_index() >= distance) {
      inclusive = op(earlier, inclusive);
    }
  }
  const T total = shuffle(inclusive, warp_size - 1);
  if constexpr (detail::IntegerSum<T, Op>) {
    return {static_cast<T>(inclusive - value), inclusive, total};
  } else {
    const T previous = shuffle_up(inclusive, 1);
    return {lane_index() == 0 ? identity : previous, inclusive, total};
  }
}

}  // namespace cu
}  // namespace peakline
