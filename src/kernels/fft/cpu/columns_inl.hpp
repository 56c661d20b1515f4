// Transforms down the columns of a tile.
// Highway includes this once for each instruction set.

#if defined(PEAKLINE_KERNELS_FFT_CPU_COLUMNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEAKLINE_KERNELS_FFT_CPU_COLUMNS_INL
#undef PEAKLINE_KERNELS_FFT_CPU_COLUMNS_INL
#else
#define PEAKLINE_KERNELS_FFT_CPU_COLUMNS_INL
#endif

#include <hwy/highway.h>

#include <numbers>
#include <span>

#include "kernels/fft/cpu/conveyor_inl.hpp"
#include "kernels/fft/cpu/plan.hpp"
#include "kernels/fft/cpu/row_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {

/// The rows of one butterfly.
template <class T>
struct Legs {
  T* first;
  std::size_t stride;
  const std::complex<T>* twiddles;  ///< of the outputs from 1 on; null where all are 1

  [[nodiscard]] HWY_INLINE Row<T> get(std::size_t leg) const {
    return load_row(first + leg * stride);
  }

  HWY_INLINE void put(std::size_t leg, Row<T> value) const {
    if (leg != 0 && twiddles != nullptr) {
      value = times(value, in_every_lane(twiddles[leg - 1]));
    }
    store_row(value, first + leg * stride);
  }
};

template <class T>
HWY_INLINE void transform_four(Row<T>& a, Row<T>& b, Row<T>& c, Row<T>& d) {
  const Row<T> even_sum = plus(a, c);
  const Row<T> even_difference = minus(a, c);
  const Row<T> odd_sum = plus(b, d);
  const Row<T> odd_difference = minus(b, d);
  a = plus(even_sum, odd_sum);
  b = minus_i(even_difference, odd_difference);
  c = minus(even_sum, odd_sum);
  d = plus_i(even_difference, odd_difference);
}

template <std::size_t radix, class T>
HWY_INLINE void even_butterfly(const Legs<T>& legs) {
  Row<T> x[radix];
#pragma GCC unroll 8
  for (std::size_t leg = 0; leg < radix; ++leg) {
    x[leg] = legs.get(leg);
  }
  if constexpr (radix == 2) {
    legs.put(0, plus(x[0], x[1]));
    legs.put(1, minus(x[0], x[1]));
  } else if constexpr (radix == 4) {
    transform_four(x[0], x[1], x[2], x[3]);
#pragma GCC unroll 4
    for (std::size_t leg = 0; leg < radix; ++leg) {
      legs.put(leg, x[leg]);
    }
  } else {
    constexpr T diagonal = std::numbers::sqrt2_v<T> / 2;
    transform_four(x[0], x[2], x[4], x[6]);
    transform_four(x[1], x[3], x[5], x[7]);
    legs.put(0, plus(x[0], x[1]));
    legs.put(4, minus(x[0], x[1]));
    legs.put(2, minus_i(x[4], x[5]));
    legs.put(6, plus_i(x[4], x[5]));
    const Row<T> one_eighth = minus_i(x[3], x[3]);
    legs.put(1, plus_scaled(x[2], diagonal, one_eighth));
    legs.put(5, plus_scaled(x[2], -diagonal, one_eighth));
    const Row<T> three_eighths = plus_i(x[7], x[7]);
    legs.put(3, plus_scaled(x[6], -diagonal, three_eighths));
    legs.put(7, plus_scaled(x[6], diagonal, three_eighths));
  }
}

/// Bins k and radix - k share their products: the sums of opposite legs meet only cosines, and
/// their differences only sines.
template <std::size_t most, class T>
HWY_INLINE void odd_butterfly(const Legs<T>& legs, std::size_t radix,
                              const std::complex<T>* roots) {
  const std::size_t pairs = radix / 2;
  Row<T> sums[most / 2];
  Row<T> differences[most / 2];
  const Row<T> centre = legs.get(0);
  Row<T> total = centre;
#pragma GCC unroll 3
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    const Row<T> near = legs.get(pair + 1);
    const Row<T> far = legs.get(radix - 1 - pair);
    sums[pair] = plus(near, far);
    differences[pair] = minus(near, far);
    total = plus(total, sums[pair]);
  }
  legs.put(0, total);
#pragma GCC unroll 3
  for (std::size_t bin = 1; bin <= pairs; ++bin) {
    Row<T> cosines = centre;
    Row<T> sines{hn::Zero(tag<T>), hn::Zero(tag<T>)};
    std::size_t power = 0;
#pragma GCC unroll 3
    for (std::size_t pair = 0; pair < pairs; ++pair) {
      power = power + bin < radix ? power + bin : power + bin - radix;
      cosines = plus_scaled(cosines, roots[power].real(), sums[pair]);
      sines = plus_scaled(sines, roots[power].imag(), differences[pair]);
    }
    legs.put(bin, plus_i(cosines, sines));
    legs.put(radix - bin, minus_i(cosines, sines));
  }
}

/// `most` is the pass's radix, or `largest_cpu_radix` for any prime.
template <std::size_t most, class T>
HWY_NOINLINE void run_pass(const FftPass<T>& pass, T* tile, std::size_t rows, Conveyor& shared) {
  const std::size_t radix = most == largest_cpu_radix ? pass.radix : most;
  const std::size_t span = pass.span;
  const std::complex<T>* const twiddles = pass.twiddles.data();
  Conveyor conveyor = shared;  // in registers
  for (std::size_t block = 0; block < rows; block += radix * span) {
    for (std::size_t index = 0; index < span; ++index) {
      const Legs<T> legs{tile + (block + index) * row_size<T>, span * row_size<T>,
                         index == 0 ? nullptr : twiddles + index * (radix - 1)};
      if constexpr (most % 2 == 0) {
        even_butterfly<most>(legs);
      } else {
        odd_butterfly<most>(legs, radix, pass.roots.data());
      }
      conveyor.advance(radix);
    }
  }
  shared = conveyor;
}

template <class T>
HWY_INLINE void run_any_pass(const FftPass<T>& pass, T* tile, std::size_t rows,
                             Conveyor& conveyor) {
  switch (pass.radix) {
    case 2: return run_pass<2>(pass, tile, rows, conveyor);
    case 3: return run_pass<3>(pass, tile, rows, conveyor);
    case 4: return run_pass<4>(pass, tile, rows, conveyor);
    case 5: return run_pass<5>(pass, tile, rows, conveyor);
    case 7: return run_pass<7>(pass, tile, rows, conveyor);
    case 8: return run_pass<8>(pass, tile, rows, conveyor);
    default: return run_pass<largest_cpu_radix>(pass, tile, rows, conveyor);
  }
}

/// Depth first, until a block fits L1. The conveyor takes a step for each row of each pass.
template <class T>
// NOLINTNEXTLINE(misc-no-recursion): a level for each pass
void run_passes(std::span<const FftPass<T>> passes, T* tile, std::size_t rows, Conveyor& conveyor) {
  constexpr std::size_t rows_in_l1 = (16 << 10U) / sizeof(Row<T>);
  if (rows <= rows_in_l1) {
    for (const FftPass<T>& pass : passes) {
      run_any_pass(pass, tile, rows, conveyor);
    }
    return;
  }
  run_any_pass(passes.front(), tile, rows, conveyor);
  const std::size_t span = passes.front().span;
  for (std::size_t block = 0; block < rows; block += span) {
    run_passes(passes.subspan(1), tile + block * row_size<T>, span, conveyor);
  }
}

/// Leaves bin k in row `row_of_bin[k]`.
template <class T>
HWY_INLINE void transform_columns(const ColumnFft<T>& columns, T* tile, Conveyor& conveyor) {
  run_passes<T>(columns.passes, tile, columns.rows, conveyor);
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
