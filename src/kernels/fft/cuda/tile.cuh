#pragma once

// A block's share of one pass of a long transform. The transform is a matrix of 32 x 2^LogLanes
// rows, and the block transforms a few neighbouring columns in two steps: one of radix 2^LogLanes,
// and one of radix 32.

#include "kernels/fft/cuda/levels.cuh"

namespace peakline::detail::cuda_fft {

template <class T>
using TilePoints = Points<T, log_tile_items>;

inline constexpr unsigned tile_items = 1U << log_tile_items;
template <class T>
inline constexpr unsigned log_tile_threads = log_tile_points<T> - log_tile_items;
template <class T>
inline constexpr unsigned tile_threads = 1U << log_tile_threads<T>;

template <class T, class... Arguments>
Kernel<Arguments...> tile_kernel(void (*function)(Arguments...)) {
  constexpr unsigned points = 1U << log_tile_points<T>;
  return {function, tile_threads<T>, points * sizeof(Complex<T>), points};
}

__device__ inline unsigned low_bits(unsigned number, unsigned count) {
  return number & ((1U << count) - 1);
}

/// A thread holds the points `lane + item * lanes` of a column of its tile.
struct Seat {
  unsigned column;
  unsigned lane;
};

/// Neighbouring threads take neighbouring columns, which are neighbours in memory.
template <class T>
__device__ Seat seat_across(unsigned log_lanes) {
  const unsigned log_width = log_tile_threads<T> - log_lanes;
  return {low_bits(threadIdx.x, log_width), threadIdx.x >> log_width};
}

/// Neighbouring threads share a column, as suits the first pass's output: a column becomes a row.
__device__ inline Seat seat_along(unsigned log_lanes) {
  return {threadIdx.x >> log_lanes, low_bits(threadIdx.x, log_lanes)};
}

/// Slot `item * threads + thread` is what a thread reads, with these bits flipped by where the
/// writer sat, so that neither side has bank conflicts.
template <class T, unsigned Lanes, bool Turns>
__device__ unsigned flipped_bits(unsigned column, unsigned lane) {
  constexpr unsigned width = tile_threads<T> / Lanes;
  return Turns ? (column ^ lane * width) % Lanes % bank_lanes<T> : lane * width % bank_lanes<T>;
}

/// Moves the first step's outputs to the second step's seats. Threads come seated across, and leave
/// seated along if `Turns`.
template <class T, unsigned LogLanes, bool Turns>
__device__ __forceinline__ void exchange_in_tile(TilePoints<T>& held) {
  constexpr unsigned lanes = 1U << LogLanes;
  constexpr unsigned width = tile_threads<T> / lanes;
  const Seat from = seat_across<T>(LogLanes);
  const unsigned first_slot = (from.lane * tile_threads<T> + from.column * (Turns ? lanes : 1)) ^
                              flipped_bits<T, lanes, Turns>(from.column, from.lane);
#pragma unroll
  for (unsigned item = 0; item < tile_items; ++item) {
    const unsigned transform = item / lanes;
    const unsigned k = item % lanes;
    const unsigned reader = k * (Turns ? 1 : width);
    const unsigned low = reader % bank_lanes<T>;
    shared_points<T>()[(first_slot ^ low) + (reader - low) + transform * lanes * tile_threads<T>] =
        held.result(k, LogLanes, transform);
  }
  __syncthreads();
  const unsigned column = seat_along(LogLanes).column;
#pragma unroll
  for (unsigned item = 0; item < tile_items; ++item) {
    held.at[item] =
        shared_points<T>()[(threadIdx.x ^ flipped_bits<T, lanes, Turns>(column, item % lanes)) +
                           item * tile_threads<T>];
  }
}

}  // namespace peakline::detail::cuda_fft
