#pragma once

// The CPU works on tiles. A tile's row is a vector of real parts, then one of imaginary parts, and
// each lane, or column, is a transform of its own. Butterflies therefore need no shuffles.

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/arithmetic.hpp"

namespace peakline::detail {

/// A butterfly of a prime radix costs in proportion to it. Past this, Bluestein's algorithm wins.
inline constexpr std::size_t largest_cpu_radix = 61;

/// Shorter transforms fit L1 side by side. A multiple of it splits into whole tiles of any width.
inline constexpr std::size_t least_split_length = 256;

/// Which of `lanes` neighbouring elements lands in a lane when real and imaginary parts are pulled
/// apart by the cheap shuffles, which stay within 16 bytes.
template <class T>
[[nodiscard]] constexpr std::size_t element_in_lane(std::size_t lane, std::size_t lanes) {
  constexpr std::size_t run = 8 / sizeof(T);
  return lane / (2 * run) * run + lane % run + lane / run % 2 * (lanes / 2);
}

/// One level of decimation in frequency, in place.
template <class T>
struct FftPass {
  std::size_t radix;
  std::size_t span;                       ///< the rows from one leg of a butterfly to the next
  std::vector<std::complex<T>> twiddles;  ///< radix - 1 for each butterfly of a block
  std::vector<std::complex<T>> roots;     ///< of the radix
};

/// Transforms down the columns of a tile, each of which holds one transform or a stack of them.
template <class T>
struct ColumnFft {
  std::size_t rows;
  std::vector<FftPass<T>> passes;
  std::vector<std::uint32_t> row_of_bin;

  explicit ColumnFft(std::size_t length, std::size_t stacked = 1);
};

/// A length without large prime factors. A short one puts whole transforms in each lane. Another
/// is split: it is a matrix, whose columns are transformed, twisted by roots, made into rows, and
/// transformed again.
template <class T>
struct SmoothFft {
  std::size_t length;
  std::size_t lanes;
  ColumnFft<T> first;
  ColumnFft<T> second;  ///< of one row unless the length is split

  // The twist of bin k in column c + l is the product of these, for a tile that starts at c.
  std::vector<std::complex<T>> tile_twists;    ///< root^(k c), tile by tile
  hwy::AlignedFreeUniquePtr<T[]> lane_twists;  ///< root^(k l), as a tile

  SmoothFft(std::size_t whole_length, std::size_t vector_lanes);

  [[nodiscard]] bool is_split() const { return second.rows > 1; }
  [[nodiscard]] std::size_t transforms_together() const {
    return is_split() ? 1 : lanes * first.rows / length;
  }
  [[nodiscard]] std::size_t first_tiles() const { return divide_up(second.rows, lanes); }
  [[nodiscard]] std::size_t second_tiles() const { return divide_up(first.rows, lanes); }
};

/// The last tile of a ragged matrix overlaps its neighbour, so that every tile is whole.
[[nodiscard]] constexpr std::size_t tile_start(std::size_t tile, std::size_t columns,
                                               std::size_t lanes) {
  return std::min(tile * lanes, columns - lanes);
}

}  // namespace peakline::detail
