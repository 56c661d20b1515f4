#pragma once

#include "kernels/sort/cuda/sample_sort/exchange.cuh"

namespace peakline::detail::sample_sort {

/// A thread's share of its block's tile. The input is dealt to the tiles in rows of 32, so that
/// each is spread like the whole, even if the keys are in order.
template <class Shape>
struct Tile {
  using Key = Shape::Key;
  static constexpr unsigned items = Shape::tile_items;

  Key words[items];
  unsigned buckets[items];
  unsigned ranks[items];  ///< within the bucket's piece
  unsigned held;          ///< how many items

  __device__ Tile(const Job<Key>& job, const Exchange<Shape>& exchange) {
    const unsigned first = (warp_index() * gridDim.x + blockIdx.x) * warp_size + lane_index();
    const unsigned stride = Shape::threads * gridDim.x;
    held = (job.count + stride - 1 - first) / Shape::threads >> exchange.log_blocks;
#pragma unroll
    for (unsigned i = 0; i < items; ++i) {
      words[i] = i < held ? job.input[first + i * stride] : 0;
    }
  }

  __device__ void encode(const KeyCode<Key>& code) {
    recode(code, words, [&](Key key) { return code.encode(key); });
  }
};

/// An unstable counting sort of a tile by bucket. It lives in shared memory, and the whole block
/// makes each call.
template <class Shape>
class Partition {
 public:
  /// A barrier must follow it before `count`.
  __device__ void clear() {
    if (threadIdx.x < most_blocks) {
      sizes_[threadIdx.x] = 0;
    }
  }

  /// Gives up, and returns false, if a piece may have over `longest` words. It ends with a barrier.
  __device__ bool count(Tile<Shape>& tile, unsigned longest) {
    unsigned highest = 0;
#pragma unroll
    for (unsigned i = 0; i < Shape::tile_items; ++i) {
      // Lanes that share a counter take turns, so a hopeless count is slow too.
      if (i == 2 && __any_sync(all_lanes, tile.ranks[0] >= longest)) {
        break;
      }
      // A branch round an atomic would wait for it, so a lane with no item adds 0.
      const bool holds = i < tile.held;
      tile.ranks[i] = atomicAdd(&sizes_[holds ? tile.buckets[i] : lane_index()], holds ? 1 : 0);
      highest = max(highest, tile.ranks[i]);
    }
    return __syncthreads_and(highest < longest ? 1 : 0) != 0;
  }

  /// Thread `i` gets bucket `i`'s piece.
  __device__ Piece scan() {
    if (warp_index() * warp_size >= gridDim.x) {
      return {};
    }
    unsigned earlier = 0;
#pragma unroll
    for (unsigned warp = 0; warp + 1 < most_blocks / warp_size; ++warp) {
      earlier += warp < warp_index() ? sizes_[warp * warp_size + lane_index()] : 0;
    }
    const unsigned size = sizes_[threadIdx.x];
    const auto begin =
        static_cast<std::uint16_t>(cu::warp_reduce(earlier, cu::Sum<unsigned>{}) +
                                   cu::warp_scan(size, cu::Sum<unsigned>{}, 0).exclusive);
    begins_[threadIdx.x] = begin;
    return {begin, static_cast<std::uint16_t>(size)};
  }

  /// It starts and ends with a barrier.
  __device__ void scatter(const Tile<Shape>& tile, Shape::Key* sorted) {
    __syncthreads();
    unsigned positions[Shape::tile_items];
#pragma unroll
    for (unsigned i = 0; i < Shape::tile_items; ++i) {
      positions[i] = begins_[tile.buckets[i]] + tile.ranks[i];
    }
#pragma unroll
    for (unsigned i = 0; i < Shape::tile_items; ++i) {
      if (i < tile.held) {
        sorted[positions[i]] = tile.words[i];
      }
    }
    __syncthreads();
  }

 private:
  unsigned sizes_[most_blocks];
  std::uint16_t begins_[most_blocks];
};

}  // namespace peakline::detail::sample_sort
