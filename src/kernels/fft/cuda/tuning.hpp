#pragma once

// Chosen on an H100 by the cold-cache time of 2^25 points, in f32 unless it says otherwise. Other
// GPUs take the same values, unmeasured.

#include <cstddef>

namespace peakline::detail::cuda_fft {

// How far ahead of its own input a block prefetches into the L2 cache.

/// For 16384 points in a block: 182 us, against 187 with no prefetch and 218 at twice the distance.
inline constexpr unsigned row_prefetch_mib = 8;
/// For 65536 points in a cluster: 197 us, against 220 with none, 202 at 8 MiB and 201 at 12.
inline constexpr unsigned cluster_prefetch_mib = 10;
/// For kernels that ask once their own loads are done. 20000 points take 267 us at 4 MiB, against
/// 328 with none; 3000 points take 186 us at 6 MiB, against 222.
inline constexpr unsigned late_prefetch_mib = 5;

// Powers of two in one block.

/// Whether f32 runs with the smallest L1 cache. For 1024 points: 181 us, against 183. With it, an
/// H200 falls behind cuFFT at 64 points and in f64.
[[nodiscard]] constexpr bool prefers_small_cache(std::size_t length) {
  return length >= 512 && length <= 2048;
}

// Powers of two in passes.

/// Of three passes. For 2^24 points: 462 us, against 470 at 6 and 484 at 8.
inline constexpr unsigned log_second_pass = 7;
/// The first pass leads the second by a group and a tile for each multiprocessor, but by no more
/// tiles than these, or the cache loses them. For 2^20 points in f64: 679 us, against 738 at 388.
inline constexpr unsigned longest_lag = 320;

// Mixed radix.

/// Tiles of whole transforms. For 100 points, twice as much takes 19% longer.
inline constexpr std::size_t mixed_tile_bytes = 16U << 10U;
/// Tiles of columns, and their least width. Half or twice as much is within 14% for 10^5 and 10^6.
inline constexpr std::size_t column_tile_bytes = 32U << 10U;
inline constexpr std::size_t narrowest_tile_bytes = 64;
/// A step reads or writes device memory itself if its runs are this long. Copies at both ends
/// then take 12% longer.
inline constexpr std::size_t shortest_run_bytes = 32;

/// A thread's least share of a tile, in points.
struct ThreadShares {
  std::size_t rows;
  std::size_t long_rows;   ///< for 5000 points on an H200: 172 us at 16, and 197 at 8
  std::size_t columns;     ///< for 10^6 points: 454 us with two butterflies, 509 with one
  std::size_t with_prime;  ///< where a prime is summed; in f64, 8 took 15% longer than 6
};
template <class T>
inline constexpr ThreadShares thread_shares =
    sizeof(T) == 4 ? ThreadShares{8, 16, 16, 8} : ThreadShares{8, 8, 11, 6};
inline constexpr std::size_t shortest_long_row = 1600;

// Large prime factors.

/// For 1024 x 127 points, summing directly takes 902 us, and Bluestein's algorithm 1049.
inline constexpr std::size_t largest_summed_prime = 127;

/// Bluestein's algorithm in one block takes about 125 us times the padded length over the length,
/// and summing a prime p directly about 4.5 (p + 36) us. Up to 31, summing was always faster.
[[nodiscard]] constexpr bool prefers_convolution(std::size_t length, std::size_t padded,
                                                 std::size_t prime) {
  return prime > 31 && 28 * padded < (prime + 36) * length;
}

/// The transforms for each multiprocessor that repay the resident kernel's copy of its tables. For
/// 4093 points: 18.7 us against 18.3 at 2, and 32.4 against 34.3 at 4.5.
inline constexpr unsigned least_resident_share = 3;

/// Bounds the workspace of Bluestein's algorithm in passes: each of its two arrays holds this much,
/// or one padded transform.
inline constexpr std::size_t padded_bytes_at_once = 256U << 20U;

}  // namespace peakline::detail::cuda_fft
