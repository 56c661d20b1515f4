// Powers of two in two or three passes through memory. One launch can run two passes, the second a
// few megabytes behind the first, so that what lies between them never leaves the L2 cache.

#include "kernels/cuda/instructions.cuh"
#include "kernels/fft/cuda/tile.cuh"

namespace peakline::detail::cuda_fft {
namespace {

/// A tile of the first pass. Its columns' transforms become rows of the output, in the order that
/// makes the second pass's inputs near each other.
template <class T>
struct FirstTile {
  __device__ FirstTile(const Passes<T>& passes, unsigned tile)
      : log_lanes(passes.first.log_length - log_tile_items),
        log_columns(passes.log_total - passes.first.log_length),
        log_second(log_columns - passes.log_third),
        log_third(passes.log_third),
        transform(tile >> (passes.log_total - log_tile_points<T>)) {
    const unsigned in_transform = low_bits(tile, passes.log_total - log_tile_points<T>);
    const unsigned log_width = log_tile_threads<T> - log_lanes;
    first_column = log_third == 0 ? in_transform << log_width
                                  : (low_bits(in_transform, log_second) << log_third) +
                                        (in_transform >> log_second << log_width);
  }

  [[nodiscard]] __device__ unsigned row_of(unsigned column) const {
    return (low_bits(column, log_third) << log_second) + (column >> log_third);
  }

  unsigned log_lanes;
  unsigned log_columns;
  unsigned log_second;
  unsigned log_third;
  unsigned transform;
  unsigned first_column = 0;
};

/// Calls `step` with `log_lanes` as a constant.
template <unsigned LogLanes, class Step>
__device__ __forceinline__ void with_lanes(unsigned log_lanes, Step step) {
  if (LogLanes == log_tile_items || log_lanes == LogLanes) {
    step(std::integral_constant<unsigned, LogLanes>());
  } else if constexpr (LogLanes < log_tile_items) {
    with_lanes<LogLanes + 1>(log_lanes, step);
  }
}

/// Loads the points `first + item * stride` of a transform.
template <class T>
__device__ __forceinline__ void load_first(TilePoints<T>& held, const Pass<T>& pass,
                                           unsigned transform, unsigned first, unsigned stride) {
  const Window<T> window = pass.window;
  if (window.factors == nullptr) {
    const Complex<T>* const from = pass.job.input + (transform * tile_items * stride + first);
#pragma unroll
    for (unsigned item = 0; item < tile_items; ++item) {
      held.at[item] = with_sign(load_once(from + item * stride), pass.job.input_sign);
    }
    return;
  }
  constexpr unsigned half = tile_items / 2;  // an input's window covers no more
  const Complex<T>* const from = pass.job.input + transform * window.count;
  Complex<T> factors[half] = {};
  held = {};
#pragma unroll
  for (unsigned item = 0; item < half; ++item) {
    if (const unsigned index = first + item * stride; index < window.count) {
      held.at[item] = load_once(from + index);
      factors[item] = load_table(window.factors + index);
    }
  }
#pragma unroll
  for (unsigned item = 0; item < half; ++item) {
    held.at[item] = with_sign(held.at[item], pass.job.input_sign) * factors[item];
  }
}

/// Stores the outputs `first + k * stride` of a transform.
template <class T>
__device__ __forceinline__ void store_later(const TilePoints<T>& held, const Pass<T>& pass,
                                            unsigned start, unsigned first, unsigned stride) {
  Complex<T>* const to = pass.job.output + start;
  const Window<T> window = pass.window;
  if (window.factors == nullptr) {
#pragma unroll
    for (unsigned k = 0; k < tile_items; ++k) {
      store_once(to + (first + k * stride), with_sign(held.result(k), pass.job.output_sign));
    }
    return;
  }
#pragma unroll
  for (unsigned k = 0; k < tile_items; ++k) {
    const unsigned index = first + k * stride;
    const Complex<T> factor = load_table(window.factors + min(index, window.count - 1));
    if (index < window.count) {
      store_once(to + index, with_sign(conjugate(held.result(k)) * factor, pass.job.output_sign));
    }
  }
}

__device__ void count_tile(unsigned* finished) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(finished, 1U);
  }
}

/// The tiles that it waits for belong to earlier blocks, which start first and wait for nothing.
__device__ void wait_for_tiles(const unsigned* finished, unsigned tiles) {
  if (threadIdx.x == 0) {
    while (load_acquiring(finished) != tiles) {
    }
  }
  __syncthreads();
}

template <class T>
__device__ __forceinline__ void run_first(const Passes<T>& passes, unsigned index) {
  const Pass<T>& pass = passes.first;
  const FirstTile<T> tile(passes, index);
  const Seat loading = seat_across<T>(tile.log_lanes);
  TilePoints<T> held;
  load_first(held, pass, tile.transform,
             tile.first_column + loading.column + (loading.lane << tile.log_columns),
             1U << (passes.log_total - log_tile_items));
  with_lanes<log_shortest_first_pass - log_tile_items>(tile.log_lanes, [&](auto levels) {
    held.template start<levels.value>();
    exchange_in_tile<T, levels.value, true>(held);
  });
  const Seat storing = seat_along(tile.log_lanes);
  held.merge(passes.roots, tile.log_lanes, storing.lane);

  const unsigned row = tile.row_of(tile.first_column + storing.column);
  Complex<T>* const to = pass.job.output + ((tile.transform << passes.log_total) +
                                            (row << pass.log_length) + storing.lane);
#pragma unroll
  for (unsigned k = 0; k < tile_items; ++k) {
    to[k << tile.log_lanes] = held.result(k);
  }
  if (passes.finished != nullptr) {
    count_tile(passes.finished + (index >> passes.log_group));
  }
}

template <class T>
__device__ __forceinline__ void run_later(const Passes<T>& passes, unsigned index) {
  const Pass<T>& pass = passes.later;
  if (passes.finished != nullptr) {
    wait_for_tiles(passes.finished + (index >> passes.log_group), 1U << passes.log_group);
  }
  const unsigned log_lanes = pass.log_length - log_tile_items;
  const Seat seat = seat_across<T>(log_lanes);
  const unsigned column = (index << (log_tile_threads<T> - log_lanes)) + seat.column;
  const unsigned matrix = column >> pass.log_done;
  const unsigned in_done = low_bits(column, pass.log_done);
  const unsigned first = in_done + (seat.lane << pass.log_done);
  const unsigned log_stride = pass.log_done + log_lanes;
  const unsigned start = matrix << (pass.log_done + pass.log_length);

  TilePoints<T> held;
#pragma unroll
  for (unsigned item = 0; item < tile_items; ++item) {
    held.at[item] = load_data(pass.job.input + (start + first + (item << log_stride)));
  }
  with_lanes<1>(log_lanes, [&](auto levels) {
    held.template merge<levels.value>(passes.roots, pass.log_done, in_done);
    exchange_in_tile<T, levels.value, false>(held);
  });
  held.merge(passes.roots, log_stride, first);
  store_later(held, pass, pass.window.factors == nullptr ? start : matrix * pass.window.count,
              first, 1U << log_stride);
}

/// With both passes, even blocks do the first and odd blocks the later one. A third resident block
/// would spill registers, and takes 12% longer.
template <class T>
__global__ void __launch_bounds__(tile_threads<T>, 2)
    run_passes(const __grid_constant__ Passes<T> passes) {
  const bool has_both = passes.finished != nullptr;
  const bool is_first = has_both ? blockIdx.x % 2 == 0 : passes.first.job.batch != 0;
  const unsigned tile = has_both ? blockIdx.x / 2 - (is_first ? 0 : passes.lag) : blockIdx.x;
  if (has_both && tile >= passes.first.job.batch << (passes.log_total - log_tile_points<T>)) {
    return;
  }
  if (is_first) {
    run_first(passes, tile);
  } else {
    run_later(passes, tile);
  }
}

}  // namespace

template <class T>
Kernel<Passes<T>> pass_kernel() {
  return tile_kernel<T>(run_passes<T>);
}

template Kernel<Passes<float>> pass_kernel();
template Kernel<Passes<double>> pass_kernel();

}  // namespace peakline::detail::cuda_fft
