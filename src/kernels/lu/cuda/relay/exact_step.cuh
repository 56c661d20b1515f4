#pragma once

// The rare steps that the leading bits and a quick reciprocal cannot settle. They are out of line.

#include <cstdint>

#include "kernels/lu/cuda/held_row.cuh"
#include "kernels/lu/cuda/relay/shared.cuh"

namespace peakline::detail::lu_kernels::relay {

/// A thread's rows of one column.
template <class T, unsigned Layers>
struct Column {
  T items[Layers];
};

/// The slot of the column's pivot, by all the bits and then by position. The whole block calls it.
template <class T, unsigned Layers>
__device__ __noinline__ unsigned choose_exactly(Column<T, Layers> column, unsigned rows) {
  __shared__ unsigned chosen;
  const SwapLog& log = dynamic_shared<Shared<T>>()->log;
  T value = 0;
  int position = no_position;
  unsigned best = 0;
#pragma unroll
  for (unsigned layer = 0; layer < Layers; ++layer) {
    const unsigned slot = layer * threads + threadIdx.x;
    const auto own = static_cast<int>(log.position_of(slot));  // `no_position` if it is spent
    if (slot < rows && beats(column.items[layer], own, value, position)) {
      value = column.items[layer];
      position = own;
      best = slot;
    }
  }
  if (position == best_position_in_block(value, position)) {
    chosen = best;
  }
  __syncthreads();
  return chosen;
}

/// For any pivot. A zero is reported in `info` as step `number`, unless an earlier one is.
template <class T, unsigned Layers>
__device__ __noinline__ Column<T, Layers> divide_exactly(Column<T, Layers> column, T pivot,
                                                         std::int32_t* info, int number) {
  const T reciprocal = quick_reciprocal(pivot);
#pragma unroll
  for (T& item : column.items) {
    item = reciprocal != 0 || pivot == 0 ? item * reciprocal : divide_slowly(item, pivot);
  }
  if (pivot == 0 && threadIdx.x == 0) {
    atomicCAS(info, 0, number);
    atomicMin(info, number);
  }
  return column;
}

}  // namespace peakline::detail::lu_kernels::relay
