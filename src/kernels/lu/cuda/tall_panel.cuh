#pragma once

#include "kernels/lu/cuda/panel.cuh"

namespace peakline::detail::lu_kernels {

inline constexpr unsigned tall_panel_threads = 1024;

/// The row, from `first` down, of the column's pivot.
template <class T>
__device__ int search_column(const T* column, unsigned first, unsigned rows) {
  T value = 0;
  int position = no_position;
  for (unsigned row = first + threadIdx.x; row < rows; row += tall_panel_threads) {
    if (beats(column[row], static_cast<int>(row), value, position)) {
      value = column[row];
      position = static_cast<int>(row);
    }
  }
  return best_position_in_block(value, position);
}

/// For a panel with more rows than the whole GPU has threads: one block, in global memory.
template <class T>
__global__ void __launch_bounds__(tall_panel_threads) factor_tall_panel(Panel<T> panel) {
  const auto column_at = [&](unsigned column) { return panel.view.at(blockIdx.x, 0, column); };
  begin_turn();
  unsigned first_zero = no_column;
  int partner = 0;
  for (unsigned step = 0; step < panel.columns; ++step) {
    const int swapped = search_column(column_at(step), step, panel.rows());
    if (threadIdx.x < panel.columns) {
      T* column = column_at(threadIdx.x);
      const T displaced = column[step];
      column[step] = column[swapped];
      column[swapped] = displaced;
    }
    __syncthreads();
    const T pivot = column_at(step)[step];
    first_zero = pivot == 0 ? min(first_zero, step) : first_zero;
    for (unsigned row = step + 1 + threadIdx.x; pivot != 0 && row < panel.rows();
         row += tall_panel_threads) {
      const T factor = column_at(step)[row] / pivot;
      column_at(step)[row] = factor;
      for (unsigned column = step + 1; column < panel.columns; ++column) {
        column_at(column)[row] -= factor * column_at(column)[step];
      }
    }
    partner = threadIdx.x == step ? swapped : partner;
    __syncthreads();
  }
  panel.set_outcome(blockIdx.x, threadIdx.x, partner, first_zero);
}

}  // namespace peakline::detail::lu_kernels
