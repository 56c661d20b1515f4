// One thread's factorization of some columns, or of a whole matrix, by halves.

#if defined(PEAKLINE_KERNELS_LU_CPU_PANEL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEAKLINE_KERNELS_LU_CPU_PANEL_INL
#undef PEAKLINE_KERNELS_LU_CPU_PANEL_INL
#else
#define PEAKLINE_KERNELS_LU_CPU_PANEL_INL
#endif

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>

#include "kernels/lu/cpu/upper_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {

/// In each lane, the largest magnitude so far and its first row. Rows are counted in T, which is
/// exact for any matrix that fits in memory.
template <class T>
struct Candidates {
  Vec<T> magnitudes;
  Vec<T> rows;

  HWY_INLINE void consider(Vec<T> new_magnitudes, Vec<T> new_rows) {
    const auto wins = hn::Gt(new_magnitudes, magnitudes);
    magnitudes = hn::IfThenElse(wins, new_magnitudes, magnitudes);
    rows = hn::IfThenElse(wins, new_rows, rows);
  }

  [[nodiscard]] HWY_INLINE std::size_t first_largest_row() const {
    const auto is_largest = hn::Eq(magnitudes, hn::MaxOfLanes(tag<T>, magnitudes));
    const Vec<T> never = hn::Set(tag<T>, std::numeric_limits<T>::max());
    const T row = hn::GetLane(hn::MinOfLanes(tag<T>, hn::IfThenElse(is_largest, rows, never)));
    return static_cast<std::size_t>(static_cast<std::int32_t>(row));
  }
};

/// Column `j` from `row` on, less its products with the leaf's columns from `first`.
template <std::size_t Vectors, class T>
HWY_INLINE void eliminated(Block<T> a, std::size_t first, std::size_t j, std::size_t row,
                           Vec<T> (&values)[Vectors]) {
  for (std::size_t v = 0; v < Vectors; ++v) {
    values[v] = hn::LoadU(tag<T>, &a(row + v * lanes<T>, j));
  }
  for (std::size_t k = first; k < j; ++k) {
    const Vec<T> upper = hn::Set(tag<T>, a(k, j));
    for (std::size_t v = 0; v < Vectors; ++v) {
      values[v] = hn::NegMulAdd(hn::LoadU(tag<T>, &a(row + v * lanes<T>, k)), upper, values[v]);
    }
  }
}

/// The rows from `j` on, as whole vectors that end with the column, and a ragged head before them.
template <class T>
struct RowsFrom {
  std::size_t body;
  std::size_t head;
  Vec<T> head_rows;
  hn::Mask<hn::ScalableTag<T>> in_head;

  HWY_INLINE RowsFrom(std::size_t j, std::size_t n)
      : body(j + (n - j - 1) % lanes<T> + 1),
        head(std::max(body, lanes<T>) - lanes<T>),
        head_rows(hn::Add(hn::Iota(tag<T>, 0), hn::Set(tag<T>, static_cast<T>(head)))),
        in_head(hn::AndNot(hn::FirstN(tag<T>, j - head), hn::FirstN(tag<T>, body - head))) {}

  HWY_INLINE void store_head(Vec<T> values, T* column) const {
    hn::StoreU(hn::IfThenElse(in_head, values, hn::LoadU(tag<T>, column + head)), tag<T>,
               column + head);
  }
};

/// Brings column `j` up to date from its diagonal down, and returns its pivot's row.
template <class T>
HWY_INLINE std::size_t update_and_search(Block<T> a, std::size_t n, std::size_t first,
                                         std::size_t j) {
  const RowsFrom<T> from(j, n);
  const Vec<T> none = hn::Set(tag<T>, T{-1});
  Candidates<T> best{none, hn::Set(tag<T>, static_cast<T>(j))};
  Vec<T> one[1];
  eliminated(a, first, j, from.head, one);
  from.store_head(one[0], a.column(j));
  best.consider(hn::IfThenElse(from.in_head, hn::Abs(one[0]), none), from.head_rows);

  std::size_t row = from.body;
  Vec<T> rows = hn::Add(hn::Iota(tag<T>, 0), hn::Set(tag<T>, static_cast<T>(row)));
  const Vec<T> stride = hn::Set(tag<T>, T{lanes<T>});
  for (Vec<T> four[4]; row + 4 * lanes<T> <= n;) {
    eliminated(a, first, j, row, four);
    for (const Vec<T>& values : four) {
      hn::StoreU(values, tag<T>, &a(row, j));
      best.consider(hn::Abs(values), rows);
      rows = hn::Add(rows, stride);
      row += lanes<T>;
    }
  }
  for (; row < n; row += lanes<T>, rows = hn::Add(rows, stride)) {
    eliminated(a, first, j, row, one);
    hn::StoreU(one[0], tag<T>, &a(row, j));
    best.consider(hn::Abs(one[0]), rows);
  }
  return std::isnan(a(j, j)) ? j : best.first_largest_row();
}

template <class T>
HWY_INLINE void divide_below(T* column, std::size_t n, std::size_t j, T pivot) {
  if (std::abs(pivot) < std::numeric_limits<T>::min()) {  // its reciprocal may overflow
    for (std::size_t row = j + 1; row < n; ++row) {
      column[row] /= pivot;
    }
  } else if (j + 1 < n) {
    const RowsFrom<T> from(j + 1, n);
    const Vec<T> reciprocal = hn::Set(tag<T>, 1 / pivot);
    from.store_head(hn::Mul(hn::LoadU(tag<T>, column + from.head), reciprocal), column);
    for (std::size_t row = from.body; row < n; row += lanes<T>) {
      hn::StoreU(hn::Mul(hn::LoadU(tag<T>, column + row), reciprocal), tag<T>, column + row);
    }
  }
}

/// Crout's order, which writes each column once where the usual one writes it at every step.
template <class T>
HWY_NOINLINE void factor_leaf(const Factoring<T>& job, Stretch leaf) {
  const Block<T> a = job.a;
  for (std::size_t j = leaf.first; j < leaf.last; ++j) {
    const std::size_t row = update_and_search(a, job.n, leaf.first, j);
    const T pivot = a(row, j);
    job.pivots[j] = static_cast<std::int32_t>(row + 1);
    for (std::size_t column = leaf.first; column < leaf.last; ++column) {
      std::swap(a(j, column), a(row, column));
    }
    for (std::size_t column = j + 1; column < leaf.last; ++column) {
      T upper = a(j, column);
      for (std::size_t k = leaf.first; k < j; ++k) {
        upper -= a(j, k) * a(k, column);
      }
      a(j, column) = upper;
    }
    if (pivot != 0) {
      divide_below(a.column(j), job.n, j, pivot);
    } else if (*job.info == 0) {
      *job.info = static_cast<std::int32_t>(j + 1);
    }
  }
}

template <class T>
void swap_rows(const Factoring<T>& job, Stretch steps, Stretch columns) {
  for (std::size_t j = columns.first; j < columns.last; ++j) {
    T* const column = job.a.column(j);
    for (std::size_t step = steps.first; step < steps.last; ++step) {
      std::swap(column[step], column[job.pivot_row(step)]);
    }
  }
}

/// Factors `columns` from their diagonal down, and swaps rows within them alone.
template <class T>
// NOLINTNEXTLINE(misc-no-recursion)
HWY_NOINLINE void factor_columns(const Factoring<T>& job, Stretch columns, const Packs<T>& packs) {
  if (columns.size() <= lu_tuning::leaf_columns) {
    factor_leaf(job, columns);
    return;
  }
  const std::size_t cut = columns.first + left_share(columns.size());
  const Stretch left{columns.first, cut};
  const Stretch right{cut, columns.last};
  factor_columns(job, left, packs);
  pack_triangle(job, left, packs.triangle);
  for (std::size_t first = cut; first < right.last; first += lu_tuning::block_columns) {
    const Stretch block{first, std::min(first + lu_tuning::block_columns, right.last)};
    solve_upper(job, left, block, packs.triangle, packs.strips);
    subtract_product(job.a.from(cut, first), {job.n - cut, block.size(), left.size()},
                     job.a.from(cut, left.first).as_const(), packs);
  }
  factor_columns(job, right, packs);
  swap_rows(job, right, left);
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
