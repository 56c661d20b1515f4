#pragma once

// What the CPU's LU shares between instruction sets.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "support/arithmetic.hpp"

namespace peakline::detail {

/// On two Xeon cores with AVX-512, n = 2048 in f64 stays within 3% for depths of 112 to 256 and
/// blocks of 48 to 192 rows or columns.
namespace lu_tuning {
/// Up to here each vector lane takes a matrix. No vector is longer than a larger matrix's column.
inline constexpr std::size_t most_in_lanes = 16;
/// The columns that are factored without a matrix product.
inline constexpr std::size_t leaf_columns = 8;
/// Wider panels come in multiples of this, which keeps vectors aligned.
inline constexpr std::size_t panel_unit = 16;
inline constexpr std::size_t deepest_product = 192;
/// A product's packed blocks of L and U, which share the L2 cache.
inline constexpr std::size_t block_rows = 96;
inline constexpr std::size_t block_columns = 96;
/// No thread has other work during the first panel.
inline constexpr std::size_t first_panel = 32;
/// The workspace is at most a tenth of the matrix, or of one of this order.
inline constexpr std::size_t large_order = 2048;
/// The rows that a solve substitutes between two products.
inline constexpr std::size_t solve_rows = 32;
}  // namespace lu_tuning

/// Part of a matrix that is stored by columns.
template <class T>
struct Block {
  T* first;
  std::size_t leading;

  [[nodiscard]] T* column(std::size_t j) const { return first + j * leading; }
  [[nodiscard]] T& operator()(std::size_t i, std::size_t j) const { return column(j)[i]; }
  [[nodiscard]] Block from(std::size_t i, std::size_t j) const { return {column(j) + i, leading}; }
  [[nodiscard]] Block<const T> as_const() const { return {first, leading}; }
};

/// One matrix on its way to its factors.
template <class T>
struct Factoring {
  Block<T> a;
  std::size_t n;
  std::int32_t* pivots;
  std::int32_t* info;

  [[nodiscard]] std::size_t pivot_row(std::size_t step) const {
    return static_cast<std::size_t>(pivots[step] - 1);
  }
};

/// Rows, columns or steps from `first` up to `last`.
struct Stretch {
  std::size_t first;
  std::size_t last;

  [[nodiscard]] std::size_t size() const { return last - first; }
};

/// Where the recursion cuts `columns`, which are more than a leaf.
[[nodiscard]] constexpr std::size_t left_share(std::size_t columns) {
  using namespace lu_tuning;
  return columns <= panel_unit ? leaf_columns
                               : std::min(round_up(columns / 2, panel_unit), deepest_product);
}

[[nodiscard]] constexpr std::size_t packed_triangle_size(std::size_t depth) {
  return round_up(depth * (depth + lu_tuning::leaf_columns) / 2, lu_tuning::panel_unit);
}

/// One thread's packed operands, for products up to some depth.
template <class T>
struct Packs {
  T* strips;
  T* slivers;
  T* triangle;

  Packs(T* memory, std::size_t depth)
      : strips(memory),
        slivers(strips + depth * lu_tuning::block_columns),
        triangle(slivers + depth * lu_tuning::block_rows) {}

  [[nodiscard]] static constexpr std::size_t size(std::size_t depth) {
    return depth * (lu_tuning::block_columns + lu_tuning::block_rows) + packed_triangle_size(depth);
  }
};

}  // namespace peakline::detail
