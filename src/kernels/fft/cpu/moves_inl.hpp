// The ways into and out of a tile.
// Highway includes this once for each instruction set.

#if defined(PEAKLINE_KERNELS_FFT_CPU_MOVES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEAKLINE_KERNELS_FFT_CPU_MOVES_INL
#undef PEAKLINE_KERNELS_FFT_CPU_MOVES_INL
#else
#define PEAKLINE_KERNELS_FFT_CPU_MOVES_INL
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "kernels/fft/cpu/conveyor_inl.hpp"
#include "kernels/fft/cpu/plan.hpp"
#include "kernels/fft/cpu/row_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {

/// The conveyor's steps for each row that is transposed, which takes as long as two passes.
inline constexpr std::size_t steps_of_transposing = 2;

/// Fills a tile from `size` elements, `rows` to a lane.
template <class T>
HWY_NOINLINE void load_transforms(const std::complex<T>* input, std::size_t size, std::size_t rows,
                                  bool swapped, T* tile, Conveyor& conveyor) {
  const T* parts = reinterpret_cast<const T*>(input);
  const std::size_t width = 2 * rows;
  const std::size_t swap = swapped ? 1 : 0;
  if (size < lanes<T> * rows) {
    for (std::size_t part = 0; part < width; ++part) {
      T* to = tile + (part ^ swap) * lanes<T>;
      hn::Store(hn::Zero(tag<T>), tag<T>, to);
      for (std::size_t place = part; place < 2 * size; place += width) {
        *to++ = parts[place];
      }
    }
    return;
  }
  for (std::size_t index = 0; index * lanes<T> < width; ++index) {
    const std::size_t start = tile_start(index, width, lanes<T>);
    Vec<T> square[lanes<T>];
#pragma GCC unroll 16
    for (std::size_t i = 0; i < lanes<T>; ++i) {
      square[i] = hn::LoadU(tag<T>, parts + i * width + start);
    }
    transpose<T>(square);
#pragma GCC unroll 16
    for (std::size_t i = 0; i < lanes<T>; ++i) {
      hn::Store(square[i], tag<T>, tile + ((start + i) ^ swap) * lanes<T>);
    }
    conveyor.advance(steps_of_transposing * lanes<T> / 2);
  }
}

template <class T>
HWY_NOINLINE void store_transforms(const ColumnFft<T>& columns, const T* tile, bool swapped,
                                   std::size_t size, std::complex<T>* output, Conveyor& conveyor) {
  T* parts = reinterpret_cast<T*>(output);
  const std::size_t width = 2 * columns.rows;
  const auto vector_of = [tile, swap = swapped ? 1U : 0U,
                          rows = columns.row_of_bin.data()](std::size_t part) {
    return tile + (2 * std::size_t{rows[part / 2]} + (part % 2 ^ swap)) * lanes<T>;
  };
  if (size < lanes<T> * columns.rows) {
    for (std::size_t part = 0; part < width; ++part) {
      const T* from = vector_of(part);
      for (std::size_t place = part; place < 2 * size; place += width) {
        parts[place] = *from++;
      }
    }
    return;
  }
  for (std::size_t index = 0; index * lanes<T> < width; ++index) {
    const std::size_t start = tile_start(index, width, lanes<T>);
    Vec<T> square[lanes<T>];
#pragma GCC unroll 16
    for (std::size_t i = 0; i < lanes<T>; ++i) {
      square[i] = hn::Load(tag<T>, vector_of(start + i));
    }
    transpose<T>(square);
#pragma GCC unroll 16
    for (std::size_t i = 0; i < lanes<T>; ++i) {
      hn::StoreU(square[i], tag<T>, parts + i * width + start);
    }
    conveyor.advance(steps_of_transposing * lanes<T> / 2);
  }
}

/// Fills a tile from a matrix whose rows are `stride` apart.
template <class T>
HWY_INLINE void load_columns(const std::complex<T>* matrix, std::size_t rows, std::size_t stride,
                             bool swapped, T* tile) {
  for (std::size_t row = 0; row < rows; ++row) {
    store_row(load_elements(matrix + row * stride), tile + row * row_size<T>, swapped);
  }
}

template <class T>
HWY_INLINE void store_columns(const ColumnFft<T>& columns, const T* tile, bool swapped,
                              std::complex<T>* matrix, std::size_t stride, bool streaming) {
  for (const std::size_t row : columns.row_of_bin) {
    store_elements(load_row(tile + row * row_size<T>, swapped), matrix, streaming);
    matrix += stride;
  }
}

/// Twists a tile of the first phase, and calls `put(tile, row, values)` with the rows that it
/// gives to the tiles of the second.
template <class T, class Put>
HWY_INLINE void twist_and_transpose(const SmoothFft<T>& plan, std::size_t index, const T* tile,
                                    Conveyor& conveyor, const Put& put) {
  const std::size_t bins = plan.first.rows;
  const std::size_t first_row = tile_start(index, plan.second.rows, lanes<T>);
  for (std::size_t target = 0; target * lanes<T> < bins; ++target) {
    const std::size_t first_bin = tile_start(target, bins, lanes<T>);
    const std::uint32_t* rows = plan.first.row_of_bin.data() + first_bin;
    const std::complex<T>* tile_twists = plan.tile_twists.data() + index * bins + first_bin;
    const T* lane_twists = plan.lane_twists.get() + first_bin * row_size<T>;
    Vec<T> re[lanes<T>];
    Vec<T> im[lanes<T>];
#pragma GCC unroll 16
    for (std::size_t lane = 0; lane < lanes<T>; ++lane) {
      const std::size_t bin = element_in_lane<T>(lane, lanes<T>);
      const Row<T> twist =
          times(load_row(lane_twists + bin * row_size<T>), in_every_lane(tile_twists[bin]));
      const Row<T> twisted = times(load_row(tile + rows[bin] * row_size<T>), twist);
      re[lane] = twisted.re;
      im[lane] = twisted.im;
    }
    transpose<T>(re);
    transpose<T>(im);
#pragma GCC unroll 16
    for (std::size_t lane = 0; lane < lanes<T>; ++lane) {
      put(target, first_row + element_in_lane<T>(lane, lanes<T>), Row<T>{re[lane], im[lane]});
    }
    conveyor.advance(steps_of_transposing * lanes<T>);
  }
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
