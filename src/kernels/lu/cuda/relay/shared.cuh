#pragma once

#include "kernels/lu/cuda/relay/swap_log.cuh"

namespace peakline::detail::lu_kernels::relay {

/// A warp's best row for one of the block's own steps. It starts at that step's column.
template <class T>
struct alignas(16) Offer {
  T row[own_columns];
  T reciprocal;
  unsigned slot;
};

/// The block's columns follow it, between laps.
template <class T>
struct Shared {
  static constexpr unsigned warps = threads / warp_size;

  alignas(16) T upper[lap_steps + 1][own_columns];  ///< the pivots' rows in other blocks' steps
  Offer<T> offers[own_columns][warps];
  int bids[own_columns][warps];
  SwapLog log;

  [[nodiscard]] static constexpr std::size_t bytes(unsigned rows) {
    return sizeof(Shared) + std::size_t{rows} * own_columns * sizeof(T);
  }

  [[nodiscard]] __device__ T& held(unsigned row, unsigned column, unsigned rows) {
    return reinterpret_cast<T*>(this + 1)[column * rows + row];
  }
};

}  // namespace peakline::detail::lu_kernels::relay
