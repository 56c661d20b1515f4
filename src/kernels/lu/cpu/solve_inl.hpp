// One thread's solve for a block of right sides: substitution in a few rows at a time, and a
// product that takes them out of the others.

#if defined(PEAKLINE_KERNELS_LU_CPU_SOLVE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEAKLINE_KERNELS_LU_CPU_SOLVE_INL
#undef PEAKLINE_KERNELS_LU_CPU_SOLVE_INL
#else
#define PEAKLINE_KERNELS_LU_CPU_SOLVE_INL
#endif

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "kernels/lu/cpu/upper_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {

template <class T>
struct Solving {
  Block<const T> factors;
  std::size_t n;
  const std::int32_t* pivots;
  Block<T> sides;
  std::size_t count;  ///< at most `block_columns`
};

template <class T>
void swap_sides(const Solving<T>& job) {
  for (std::size_t j = 0; j < job.count; ++j) {
    for (std::size_t step = 0; step < job.n; ++step) {
      if (const auto row = static_cast<std::size_t>(job.pivots[step]) - 1; row < job.n) {
        std::swap(job.sides(step, j), job.sides(row, j));
      }
    }
  }
}

enum class Triangle : std::uint8_t { lower, upper };

/// Solves for the rows `solved` in the strips, and takes them out of the rows `others`.
template <class T>
HWY_NOINLINE void substitute(const Solving<T>& job, Triangle triangle, Stretch solved,
                             Stretch others, const Packs<T>& packs) {
  const std::size_t depth = solved.size();
  const Block<const T> diagonal = job.factors.from(solved.first, solved.first);
  clear_spare_lanes(packs.strips, depth, job.count);
  for (std::size_t j = 0; j < job.count; ++j) {
    T* const packed = strip_column(packs.strips, depth, j);
    for (std::size_t k = 0; k < depth; ++k) {
      packed[k * lanes<T>] = job.sides(solved.first + k, j);
    }
  }
  for (std::size_t j = 0; j < job.count; j += lanes<T>) {
    T* const strip = strip_column(packs.strips, depth, j);
    for (std::size_t step = 0; step < depth; ++step) {
      const std::size_t k = triangle == Triangle::lower ? step : depth - 1 - step;
      const Stretch rest = triangle == Triangle::lower ? Stretch{k + 1, depth} : Stretch{0, k};
      Vec<T> x = hn::Load(tag<T>, strip + k * lanes<T>);
      if (triangle == Triangle::upper) {
        x = hn::Div(x, hn::Set(tag<T>, diagonal(k, k)));
        hn::Store(x, tag<T>, strip + k * lanes<T>);
      }
      for (std::size_t i = rest.first; i < rest.last; ++i) {
        T* const row = strip + i * lanes<T>;
        hn::Store(hn::NegMulAdd(hn::Set(tag<T>, diagonal(i, k)), x, hn::Load(tag<T>, row)), tag<T>,
                  row);
      }
    }
  }
  for (std::size_t j = 0; j < job.count; ++j) {
    const T* packed = strip_column(packs.strips, depth, j);
    for (std::size_t k = 0; k < depth; ++k) {
      job.sides(solved.first + k, j) = packed[k * lanes<T>];
    }
  }
  subtract_product(job.sides.from(others.first, 0), {others.size(), job.count, depth},
                   job.factors.from(others.first, solved.first), packs);
}

/// Each sweep starts with a whole block, so its ragged one comes last and needs no product.
template <class T>
void solve_sides(const Solving<T>& job, const Packs<T>& packs) {
  constexpr std::size_t rows = lu_tuning::solve_rows;
  swap_sides(job);
  for (std::size_t first = 0; first < job.n; first += rows) {
    const std::size_t last = std::min(first + rows, job.n);
    substitute(job, Triangle::lower, {first, last}, {last, job.n}, packs);
  }
  for (std::size_t last = job.n; last > 0;) {
    // The rows above must fill a vector, which cannot start above the matrix.
    const std::size_t first = last < rows + lu_tuning::most_in_lanes ? 0 : last - rows;
    substitute(job, Triangle::upper, {first, last}, {0, first}, packs);
    last = first;
  }
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
