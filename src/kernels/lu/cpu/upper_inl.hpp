// The rows of U to the right of a factored panel. They are solved for in strips, where a vector
// spans columns, and the product that follows finds them already packed.

#if defined(PEAKLINE_KERNELS_LU_CPU_UPPER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEAKLINE_KERNELS_LU_CPU_UPPER_INL
#undef PEAKLINE_KERNELS_LU_CPU_UPPER_INL
#else
#define PEAKLINE_KERNELS_LU_CPU_UPPER_INL
#endif

#include <algorithm>
#include <cstddef>
#include <utility>

#include "kernels/lu/cpu/product_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {

/// The panel's unit lower triangle, in groups of rows: each group's columns up to its diagonal.
template <class T>
void pack_triangle(const Factoring<T>& job, Stretch panel, T* triangle) {
  for (std::size_t row = panel.first; row < panel.last; row += tile_columns<T>) {
    for (std::size_t k = panel.first; k < row + tile_columns<T>; ++k) {
      hwy::CopyBytes<tile_columns<T> * sizeof(T)>(&job.a(row, k), triangle);
      triangle += tile_columns<T>;
    }
  }
}

/// Zeroes the last strip if `columns` leave lanes of it unused: stale subnormals would be slow.
template <class T>
void clear_spare_lanes(T* strips, std::size_t depth, std::size_t columns) {
  if (columns % lanes<T> != 0) {
    std::fill_n(strips + columns / lanes<T> * depth * lanes<T>, depth * lanes<T>, T{});
  }
}

/// Makes the panel's swaps in `columns`, and leaves the panel's rows in the strips alone.
template <class T>
void swap_into_strips(const Factoring<T>& job, Stretch panel, Stretch columns, T* strips) {
  clear_spare_lanes(strips, panel.size(), columns.size());
  for (std::size_t j = columns.first; j < columns.last; ++j) {
    T* const column = job.a.column(j);
    T* packed = strip_column(strips, panel.size(), j - columns.first);
    for (std::size_t step = panel.first; step < panel.last; ++step, packed += lanes<T>) {
      *packed = std::exchange(column[job.pivot_row(step)], T{column[step]});
    }
  }
}

template <std::size_t Strips, class T>
HWY_NOINLINE void substitute_strips(T* strips, std::size_t depth, const T* triangle) {
  constexpr std::size_t height = tile_columns<T>;
  const std::size_t gap = depth * lanes<T>;
  for (std::size_t row = 0; row < depth; row += height) {
    Vec<T> sums[height][Strips];
    for (std::size_t i = 0; i < height; ++i) {
      for (std::size_t s = 0; s < Strips; ++s) {
        sums[i][s] = hn::Load(tag<T>, strips + s * gap + (row + i) * lanes<T>);
      }
    }
    for (std::size_t k = 0; k < row; ++k, triangle += height) {
      subtract_outer_product<T>(sums, strips + k * lanes<T>, gap, triangle);
    }
#pragma GCC unroll 8  // or the sums would be kept in memory
    for (std::size_t k = 0; k < height; ++k) {
      for (std::size_t s = 0; s < Strips; ++s) {
        hn::Store(sums[k][s], tag<T>, strips + s * gap + (row + k) * lanes<T>);
      }
#pragma GCC unroll 8
      for (std::size_t i = k + 1; i < height; ++i) {
        const Vec<T> multiplier = hn::Set(tag<T>, triangle[k * height + i]);
        for (std::size_t s = 0; s < Strips; ++s) {
          sums[i][s] = hn::NegMulAdd(multiplier, sums[k][s], sums[i][s]);
        }
      }
    }
    triangle += height * height;
  }
}

/// Leaves the panel's rows of U in `columns`, and in the strips too.
template <class T>
void solve_upper(const Factoring<T>& job, Stretch panel, Stretch columns, const T* triangle,
                 T* strips) {
  const std::size_t depth = panel.size();
  for (std::size_t first = columns.first; first < columns.last; first += tile_rows<T>) {
    const Stretch group{first, std::min(first + tile_rows<T>, columns.last)};
    T* const packed = strip_column(strips, depth, first - columns.first);
    swap_into_strips(job, panel, group, packed);
    if (group.size() > 2 * lanes<T>) {
      substitute_strips<3>(packed, depth, triangle);
    } else if (group.size() > lanes<T>) {
      substitute_strips<2>(packed, depth, triangle);
    } else {
      substitute_strips<1>(packed, depth, triangle);
    }
    for (std::size_t j = 0; j < group.size(); ++j) {
      const T* solved = strip_column(packed, depth, j);
      T* const column = &job.a(panel.first, first + j);
      for (std::size_t k = 0; k < depth; ++k) {
        column[k] = solved[k * lanes<T>];
      }
    }
  }
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
