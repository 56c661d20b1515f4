#pragma once

#include <cuda_pipeline.h>

#include "kernels/sort/cuda/sample_sort/bucket_sort.cuh"
#include "kernels/sort/cuda/sample_sort/draws.hpp"
#include "kernels/sort/cuda/sample_sort/exchange.cuh"

namespace peakline::detail::sample_sort {

/// What a block adds up, from zero, as its bucket's pieces arrive.
struct BucketTotals {
  unsigned first;  ///< its position in the output
  unsigned size;
};

/// A bucket's pieces, of any sizes. The first lanes of each warp know one each. The whole block
/// makes each call.
template <class Shape>
class Pieces {
  using Word = Shape::Key;
  static constexpr unsigned warps = Shape::threads / warp_size;
  static constexpr unsigned capacity = BucketSort<Shape>::capacity;

 public:
  /// Waits for this warp's tiles only.
  __device__ Pieces(const Exchange<Shape>& exchange, unsigned launch)
      : tiles_(exchange.tiles), pieces_a_warp_(max(1U, gridDim.x / warps)) {
    if (const unsigned tile = lane_index() * warps + warp_index(); tile < gridDim.x) {
      Board::Entry<Piece> entry{};
      while (entry.status != splitter_round) {
        entry = exchange.board.peek(launch, exchange.piece_word(tile, blockIdx.x), Piece{});
      }
      exchange.acquire();
      piece_ = entry.value;
      from_ = tile * exchange.tile_size + piece_.begin;
    }
    __syncwarp();
  }

  /// Copies them side by side, in any order, as far as they fit. It ends with a barrier.
  __device__ void fetch(Word* words, BucketTotals& totals) const {
    unsigned to = 0;
    if (lane_index() < pieces_a_warp_) {
      to = atomicAdd(&totals.size, piece_.size);
      atomicAdd(&totals.first, piece_.begin);
    }
    for_each_word<4>(to, to + piece_.size <= capacity ? piece_.size : 0,
                     [=](const Word* word, unsigned at) {
                       __pipeline_memcpy_async(words + at, word, sizeof(Word));
                     });
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
  }

  /// For a bucket that does not fit. Fetches its least words from `wanted.low` on, and returns how
  /// many lie up to `wanted.high`, which it sets. They fit, or are all equal.
  __device__ unsigned fetch_least(Word* words, Range<Word>& wanted) const {
    __shared__ unsigned found;
    wanted.high = ~Word{0};
    for (unsigned attempt = 0;; ++attempt) {
      __syncthreads();
      if (threadIdx.x == 0) {
        found = 0;
      }
      __syncthreads();
      for_each_word<1>(0, piece_.size, [&](const Word* from, unsigned /*at*/) {
        if (const Word word = *from; wanted.low <= word && word <= wanted.high) {
          if (const unsigned at = atomicAdd(&found, 1U); at < capacity) {
            words[at] = word;
          }
        }
      });
      __syncthreads();
      if (found <= capacity || wanted.low == wanted.high) {
        return found;
      }
      wanted.high = min(words[__umulhi(scramble(attempt), capacity)], wanted.high - 1);
    }
  }

 private:
  /// Calls `use(address, position + i)` for each word `i` below `size` of each lane's piece.
  template <unsigned Unrolled, class Use>
  __device__ void for_each_word(unsigned position, unsigned size, Use use) const {
#pragma unroll 1
    for (unsigned owner = 0; owner < pieces_a_warp_; ++owner) {
      const Word* from = tiles_ + cu::shuffle(from_, owner);
      const unsigned to = cu::shuffle(position, owner);
      const unsigned end = cu::shuffle(size, owner);
#pragma unroll Unrolled
      for (unsigned i = lane_index(); i < end; i += warp_size) {
        use(from + i, to + i);
      }
    }
  }

  const Word* tiles_;
  unsigned pieces_a_warp_;
  Piece piece_;
  unsigned from_ = 0;
};

}  // namespace peakline::detail::sample_sort
