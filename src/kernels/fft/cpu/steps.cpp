#include "kernels/fft/cpu/steps.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fft/cpu/steps.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/fft/cpu/columns_inl.hpp"
#include "kernels/fft/cpu/moves_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {
namespace {

/// Whole transforms in each lane, of `size` elements in all.
template <class T>
void transform_side_by_side(const SmoothFft<T>& plan, const FftTransfer<T>& piece, std::size_t size,
                            T* tile, Conveyor& conveyor) {
  const std::size_t rows = plan.first.rows;
  for (std::size_t offset = 0; offset < size; offset += lanes<T> * rows) {
    const std::size_t taken = std::min(lanes<T> * rows, size - offset);
    load_transforms(piece.input + offset, taken, rows, piece.is_inverse, tile, conveyor);
    transform_columns(plan.first, tile, conveyor);
    store_transforms(plan.first, tile, piece.is_inverse, taken, piece.output + offset, conveyor);
  }
}

/// The second phase's tiles lie after the first's one. A spare row keeps them in different sets.
template <class T>
std::size_t second_tile_size(const SmoothFft<T>& plan) {
  return (plan.second.rows + 1) * row_size<T>;
}

template <class T>
void transform_split(const SmoothFft<T>& plan, const FftTransfer<T>& piece, T* tile,
                     Conveyor& conveyor) {
  const std::size_t bins = plan.first.rows;
  const std::size_t columns = plan.second.rows;
  T* const second_tiles = tile + bins * row_size<T>;
  const std::size_t size = second_tile_size(plan);
  for (std::size_t index = 0; index * lanes<T> < columns; ++index) {
    load_columns(piece.input + tile_start(index, columns, lanes<T>), bins, columns,
                 piece.is_inverse, tile);
    transform_columns(plan.first, tile, conveyor);
    twist_and_transpose(plan, index, tile, conveyor,
                        [=](std::size_t target, std::size_t row, Row<T> values) HWY_ATTR {
                          store_row(values, second_tiles + target * size + row * row_size<T>);
                        });
  }
  for (std::size_t index = 0; index * lanes<T> < bins; ++index) {
    transform_columns(plan.second, second_tiles + index * size, conveyor);
    store_columns(plan.second, second_tiles + index * size, piece.is_inverse,
                  piece.output + tile_start(index, bins, lanes<T>), bins, false);
  }
}

/// The conveyor's steps in one transform, or in one tile of them side by side.
template <class T>
std::size_t steps_of(const SmoothFft<T>& plan) {
  const std::size_t first = plan.first.rows * (plan.first.passes.size() + steps_of_transposing);
  if (!plan.is_split()) {
    return first + plan.first.rows * steps_of_transposing;
  }
  return plan.first_tiles() * first +
         plan.second_tiles() * plan.second.rows * plan.second.passes.size();
}

/// Goes piece by piece. A streamed result waits in one of two bays while the next is computed.
template <class T>
void transform_in_cache(const SmoothFft<T>& plan, const FftTransfer<T>& all, std::size_t count) {
  using Element = std::complex<T>;
  constexpr std::size_t least_piece = 2048 / sizeof(Element);
  const std::size_t group = plan.transforms_together() * plan.length;
  const std::size_t groups = divide_up(least_piece, group);
  const std::size_t steps = groups * steps_of(plan);
  const std::size_t total = count * plan.length;
  const std::size_t piece = std::min(groups * group, total);

  const std::size_t tiles_size =
      plan.first.rows * row_size<T> +
      (plan.is_split() ? plan.second_tiles() * second_tile_size(plan) : 0);
  const std::size_t bay_size = all.streaming ? round_up(piece, lanes<T>) : 0;
  T* const tiles =
      static_cast<T*>(tile_memory(tiles_size * sizeof(T) + 2 * bay_size * sizeof(Element)));
  auto* filling = reinterpret_cast<Element*>(tiles + tiles_size);
  Element* waiting = filling + bay_size;

  const Conveyor fresh(piece * sizeof(Element), steps);
  Conveyor conveyor = fresh;
  for (std::size_t start = 0; start < total; start += piece) {
    const std::size_t size = std::min(piece, total - start);
    conveyor.fetch(all.input + std::min(start + piece, total - piece));
    const FftTransfer<T> current{all.input + start, all.streaming ? filling : all.output + start,
                                 all.is_inverse, false};
    if (plan.is_split()) {
      transform_split(plan, current, tiles, conveyor);
    } else {
      transform_side_by_side(plan, current, size, tiles, conveyor);
    }
    conveyor.finish();
    conveyor = fresh;
    if (all.streaming) {
      std::swap(filling, waiting);
      conveyor.carry(waiting, all.output + start, size * sizeof(Element));
    }
  }
  if (all.streaming) {
    conveyor.fetch(waiting);
    conveyor.finish();
    hwy::FlushStream();
  }
}

/// Only whole lines are worth streaming.
template <class T>
bool streams_columns(const FftTransfer<T>& transfer, std::size_t stride) {
  const std::size_t offsets =
      reinterpret_cast<std::uintptr_t>(transfer.output) | stride * sizeof(std::complex<T>);
  return transfer.streaming && sizeof(Row<T>) >= Conveyor::line && offsets % Conveyor::line == 0;
}

/// Transforms some tiles of a matrix in memory, and calls `finish(index, tile)` with each. Several
/// are loaded at once, since memory is slow to give single lines that lie far apart.
template <class T, class Finish>
HWY_INLINE void transform_tiles(const ColumnFft<T>& plan, const std::complex<T>* matrix,
                                std::size_t columns, bool swapped, IndexRange range,
                                const Finish& finish) {
  // Length 2^20 on a Zen 3 core, in ms for 2^22 points: 23; 32 without prefetching, and 37 with
  // runs of 64 bytes too.
  constexpr std::size_t run_bytes = 256;
  constexpr std::size_t rows_ahead = 8;
  constexpr std::size_t at_once = run_bytes / sizeof(Row<T>);
  const std::size_t size = (plan.rows + 1) * row_size<T>;
  T* const tiles = static_cast<T*>(tile_memory(at_once * size * sizeof(T)));
  Conveyor idle;
  for (std::size_t first = range.first; first < range.last; first += at_once) {
    const std::size_t count = std::min(at_once, range.last - first);
    for (std::size_t row = 0; row < plan.rows; ++row) {
      const std::complex<T>* ahead = matrix + std::min(row + rows_ahead, plan.rows - 1) * columns;
      for (std::size_t i = 0; i < count; ++i) {
        const std::size_t start = tile_start(first + i, columns, lanes<T>);
        hwy::Prefetch(ahead + start);
        hwy::Prefetch(ahead + start + lanes<T> - 1);
        store_row(load_elements(matrix + row * columns + start),
                  tiles + i * size + row * row_size<T>, swapped);
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      transform_columns(plan, tiles + i * size, idle);
      finish(first + i, tiles + i * size);
    }
  }
  hwy::FlushStream();
}

template <class T>
void first_phase(const SmoothFft<T>& plan, const FftTransfer<T>& transfer, IndexRange tiles) {
  const std::size_t bins = plan.first.rows;
  const auto put = [bins, matrix = transfer.output, streaming = streams_columns(transfer, bins)](
                       std::size_t target, std::size_t row, Row<T> values) HWY_ATTR {
    store_elements(values, matrix + row * bins + tile_start(target, bins, lanes<T>), streaming);
  };
  transform_tiles(plan.first, transfer.input, plan.second.rows, transfer.is_inverse, tiles,
                  [&](std::size_t index, const T* tile) HWY_ATTR {
                    Conveyor idle;
                    twist_and_transpose(plan, index, tile, idle, put);
                  });
}

template <class T>
void second_phase(const SmoothFft<T>& plan, const FftTransfer<T>& transfer, IndexRange tiles) {
  const std::size_t columns = plan.first.rows;
  const bool streaming = streams_columns(transfer, columns);
  transform_tiles(plan.second, transfer.input, columns, false, tiles,
                  [&](std::size_t index, const T* tile) HWY_ATTR {
                    store_columns(plan.second, tile, transfer.is_inverse,
                                  transfer.output + tile_start(index, columns, lanes<T>), columns,
                                  streaming);
                  });
}

template <class T>
void multiply(const std::complex<T>* input, const std::complex<T>* factors, std::complex<T>* output,
              std::size_t count, bool swaps_input, bool swaps_output) {
  using Element = std::complex<T>;
  const auto multiply_row = [=](const Element* from, const Element* by, Element* to) HWY_ATTR {
    const Row<T> values = load_elements(from);
    const Row<T> product =
        times(swaps_input ? Row<T>{values.im, values.re} : values, load_elements(by));
    store_elements(swaps_output ? Row<T>{product.im, product.re} : product, to);
  };
  const std::size_t whole = count - count % lanes<T>;
  for (std::size_t i = 0; i < whole; i += lanes<T>) {
    multiply_row(input + i, factors + i, output + i);
  }
  if (whole < count) {
    std::array<Element, lanes<T>> tail{};
    std::array<Element, lanes<T>> tail_factors{};
    std::copy(input + whole, input + count, tail.begin());
    std::copy(factors + whole, factors + count, tail_factors.begin());
    multiply_row(tail.data(), tail_factors.data(), tail.data());
    std::copy_n(tail.begin(), count - whole, output + whole);
  }
}

template <class T>
constexpr FftSteps<T> steps_on_target{lanes<T>, transform_in_cache<T>, first_phase<T>,
                                      second_phase<T>, multiply<T>};

}  // namespace

FftSteps<float> f32_fft_steps() { return steps_on_target<float>; }
FftSteps<double> f64_fft_steps() { return steps_on_target<double>; }

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::detail {

HWY_EXPORT(f32_fft_steps);
HWY_EXPORT(f64_fft_steps);

FftSteps<float> fft_steps(float /*type*/) { return HWY_DYNAMIC_DISPATCH(f32_fft_steps)(); }
FftSteps<double> fft_steps(double /*type*/) { return HWY_DYNAMIC_DISPATCH(f64_fft_steps)(); }

void* tile_memory(std::size_t bytes) {
  struct alignas(4096) Page {
    std::byte bytes[4096];
  };
  thread_local std::vector<Page> pages;
  if (bytes > pages.size() * sizeof(Page)) {
    pages = std::vector<Page>(divide_up(bytes, sizeof(Page)));
  }
  return pages.data();
}

}  // namespace peakline::detail
#endif
