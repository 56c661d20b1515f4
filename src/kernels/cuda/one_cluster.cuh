#pragma once

// A small array in one cluster of blocks (sm_90), a tile for each warp. Warps write their totals
// into each other's shared memory, which is 0.8 us sooner than through a board.

#include <cuda_runtime.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <peakline/cuda/tile.cuh>

#include "kernels/cuda/instructions.cuh"
#include "runtime/cuda/try_launch.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail::one_cluster {

// Chosen on an H100 by cold-cache time.
inline constexpr unsigned rows = 4;
inline constexpr unsigned most_blocks = 16;
inline constexpr unsigned usual_warps = 8;
inline constexpr unsigned most_warps = 16;
inline constexpr unsigned most_threads = most_warps * cu::warp_size;
inline constexpr unsigned most_tiles = most_blocks * most_warps;
static_assert(most_tiles <= usual_warps * cu::warp_size, "a thread clears each total");

/// Each type is another kernel to compile, so narrow ones and widening sums have none.
template <class T, class Total = T>
inline constexpr bool takes = sizeof(T) >= 4 && std::is_same_v<T, Total>;

template <class T>
using Tile = cu::Tile<T, cu::warp_size, rows>;

__device__ inline unsigned block_warps() { return blockDim.x / cu::warp_size; }
__device__ inline unsigned own_tile() { return blockIdx.x * block_warps() + cu::warp_index(); }

/// The array's size as this warp tells it to `Tile`, so that a tile past the end is empty.
template <class T>
__device__ unsigned reach(unsigned count) {
  return max(count, own_tile() * Tile<T>::size);
}

/// The tiles' totals that have reached a block, which must not end before all have. Each 64-bit
/// word holds 32 bits of a total and a stamp. It is its own storage: declare it `__shared__`.
template <class T>
class Totals {
 public:
  /// Every thread calls it first, best while its loads are on the way.
  __device__ void begin() {
    if (threadIdx.x < most_tiles) {
#pragma unroll
      for (Word& word : words_[threadIdx.x]) {
        word = 0;
      }
    }
#if __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12080
    // This fence does not wait for the loads.
    asm volatile(
        "fence.release.sync_restrict::shared::cta.cluster;"
        "barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::
            : "memory");
#elif __CUDA_ARCH__ >= 900
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
#endif
  }

  /// One lane sends its warp's total to `block`.
  __device__ void send([[maybe_unused]] unsigned block, [[maybe_unused]] T total) {
#if __CUDA_ARCH__ >= 900
    const Words<T> parts = Words<T>::of(total);
#pragma unroll
    for (unsigned i = 0; i < Words<T>::size; ++i) {
      const unsigned to = address_in_block(shared_address(&words_[own_tile()][i]), block);
      asm volatile("st.relaxed.cluster.shared::cluster.u64 [%0], %1;" ::"r"(to),
                   "l"(stamp | parts.words[i])
                   : "memory");
    }
#endif
  }

  /// A whole warp sends its total to every block that has a later tile.
  __device__ void send_onwards(T total) {
    const unsigned first = blockIdx.x + (cu::warp_index() + 1 == block_warps() ? 1 : 0);
    if (const unsigned block = first + cu::lane_index(); block < gridDim.x) {
      send(block, total);
    }
  }

  /// A whole warp waits for the first `tiles` totals, and gets them combined, in a fixed order.
  /// `op` is commutative.
  template <class Op>
  __device__ T combine(unsigned tiles, Op op, T identity) const {
    T total = await_share(0, tiles, op, identity);
    if (tiles > tiles_at_once) {
      total = await_share(tiles_at_once, tiles, op, total);
    }
    return cu::warp_reduce(total, op);
  }

 private:
  using Word = unsigned long long;
  static constexpr Word stamp = Word{1} << 32U;
  static constexpr unsigned tiles_at_once = most_tiles / 2;

  /// Combines `earlier` with this lane's share of the totals from `first` on.
  template <class Op>
  __device__ T await_share(unsigned first, unsigned tiles, Op op, T earlier) const {
    while (true) {
      T total = earlier;
      bool have_arrived = true;
#pragma unroll
      for (unsigned row = 0; row < tiles_at_once; row += cu::warp_size) {
        const unsigned tile = first + row + cu::lane_index();
        Words<T> parts;
#pragma unroll
        for (unsigned i = 0; i < Words<T>::size; ++i) {
          const Word word = *static_cast<const volatile Word*>(&words_[tile][i]);
          parts.words[i] = static_cast<unsigned>(word);
          have_arrived &= tile >= tiles || word >> 32U != 0;
        }
        total = tile < tiles ? op(total, parts.value(total)) : total;
      }
      if (__all_sync(cu::all_lanes, have_arrived ? 1 : 0) != 0) {
        return total;
      }
    }
  }

  Word words_[most_tiles][Words<T>::size];
};

/// Queues `kernel(input, count, arguments...)` if one cluster can hold the input, and tells whether
/// it did.
template <class T, class... Argument>
bool try_queue(const char* name, Stream& stream, void (*kernel)(const T*, unsigned, Argument...),
               Span<const T> input, const std::type_identity_t<Argument>&... arguments) {
  const std::size_t tiles = Tile<T>::tiles_in(input.size());
  if (tiles > most_tiles) {
    return false;
  }
  const std::size_t blocks =
      std::clamp<std::size_t>(std::bit_ceil(divide_up(tiles, usual_warps)), 2, most_blocks);
  const CudaGrid grid{
      .blocks = blocks,
      .threads = std::max<std::size_t>(divide_up(tiles, blocks), usual_warps) * cu::warp_size,
      .cluster_blocks = blocks};
  const CudaStream& cuda = CudaStream::of(stream);
  const CurrentDevice current(cuda.traits().ordinal);
  const CudaLauncher launcher(name, cuda.traits(), kernel);
  return launcher.fits(grid) && try_launch(launcher, cuda.handle(), grid, input.data(),
                                           static_cast<unsigned>(input.size()), arguments...);
}

}  // namespace peakline::detail::one_cluster
