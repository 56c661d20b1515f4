#pragma once

#include <peakline/cuda/operators.cuh>

#include "kernels/compact/compact.hpp"
#include "kernels/cuda/one_cluster.cuh"

namespace peakline::detail::one_cluster {

/// Stores in shared memory, and moves on, only if `wanted`. An `if` would branch.
template <class T>
__device__ void append_if(unsigned wanted, unsigned& address, T value) {
  // NOLINTNEXTLINE(bugprone-branch-clone): the assembly differs
  if constexpr (sizeof(T) == 4) {
    asm volatile(
        "{ .reg .pred p; setp.ne.u32 p, %1, 0; @p st.shared.b32 [%0], %2; @p add.u32 %0, %0, 4; }"
        : "+r"(address)
        : "r"(wanted), "r"(value)
        : "memory");
  } else {
    asm volatile(
        "{ .reg .pred p; setp.ne.u32 p, %1, 0; @p st.shared.b64 [%0], %2; @p add.u32 %0, %0, 8; }"
        : "+r"(address)
        : "r"(wanted), "l"(value)
        : "memory");
  }
}

/// Which of a lane's items are kept. Each row has a byte, and each of its items a bit.
template <class T>
__device__ unsigned choose(const Tile<T>& tile, unsigned count, KeptRun<T> run) {
  constexpr unsigned width = cu::vector_width<T>;
  static_assert(rows <= 4 && width <= 4);
  const unsigned flips = run.keeps_outside ? ~0U : 0;
  run.keeps_outside = false;  // flipping all at once takes fewer instructions
  unsigned inside = 0;
  unsigned held = 0;
#pragma unroll
  for (unsigned row = 0; row < rows; ++row) {
    const unsigned first = own_tile() * Tile<T>::size + Tile<T>::place(row);
    held |= ((1U << min(count - min(count, first), width)) - 1) << 8 * row;
#pragma unroll
    for (unsigned i = 0; i < width; ++i) {
      inside |= run(tile.rows[row].items[i]) ? 1U << (8 * row + i) : 0;
    }
  }
  return (inside ^ flips) & held;
}

/// The warp puts its chosen items side by side in shared memory.
template <class T>
__device__ void gather(const Tile<T>& tile, unsigned chosen, T* kept) {
  // Each byte's bits are counted in that byte, so one scan serves all rows.
  const unsigned pairs = chosen - (chosen >> 1U & 0x05050505U);
  const auto lanes =
      cu::warp_scan((pairs & 0x03030303U) + (pairs >> 2U & 0x03030303U), Sum<unsigned>{}, 0);
  unsigned earlier = 0;
#pragma unroll
  for (unsigned row = 0; row < rows; ++row) {
    const unsigned place = earlier + (lanes.exclusive >> 8 * row & 0xFFU);
    unsigned address = shared_address(kept + place);
    earlier += lanes.total >> 8 * row & 0xFFU;
#pragma unroll
    for (unsigned i = 0; i < cu::vector_width<T>; ++i) {
      append_if(chosen & 1U << (8 * row + i), address, tile.rows[row].items[i]);
    }
  }
  __syncwarp();
}

/// It works in place, since a warp's count depends on all of its tile.
template <class T>
__global__ void __launch_bounds__(most_threads, 1)
    compact_tiles(const T* input, unsigned count, T* output, KeptRun<T> run,
                  std::uint64_t* kept_count) {
  constexpr unsigned lane_items = Tile<T>::size / cu::warp_size;
  constexpr Sum<unsigned> add;
  __shared__ Totals<unsigned> totals;
  __shared__ T kept_by_warp[most_warps][Tile<T>::size];
  const auto tile = Tile<T>::load(input, reach<T>(count), own_tile(), T{0});
  totals.begin();
  const unsigned chosen = choose(tile, count, run);
  const unsigned own = cu::warp_reduce(static_cast<unsigned>(__popc(chosen)), add);
  totals.send_onwards(own);

  // The items are put in order while the counts are on the way.
  gather(tile, chosen, kept_by_warp[cu::warp_index()]);
  T kept[lane_items];
#pragma unroll
  for (unsigned i = 0; i < lane_items; ++i) {
    kept[i] = kept_by_warp[cu::warp_index()][i * cu::warp_size + cu::lane_index()];
  }
  const unsigned earlier = totals.combine(own_tile(), add, 0);
  T* to = output + earlier + cu::lane_index();
  const auto left = static_cast<int>(own - cu::lane_index());
#pragma unroll
  for (unsigned i = 0; i < lane_items; ++i) {
    if (const auto at = static_cast<int>(i * cu::warp_size); at < left) {
      to[at] = kept[i];
    }
  }
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == blockDim.x - 1) {
    *kept_count = earlier + own;
  }
}

}  // namespace peakline::detail::one_cluster
