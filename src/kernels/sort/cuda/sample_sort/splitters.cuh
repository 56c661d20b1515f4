#pragma once

#include "kernels/sort/cuda/sample_sort/draws.hpp"
#include "kernels/sort/cuda/sample_sort/partition.cuh"

namespace peakline::detail::sample_sort {

/// Cuts codes into buckets of about one size, however they are spread, at every 16th word of a
/// sorted sample. It lives in shared memory.
template <class Shape>
class Splitters {
  using Word = Shape::Key;
  static constexpr unsigned draws_a_bucket = 16;
  static_assert(draws_a_bucket * most_blocks <= 4 * Shape::threads);

 public:
  /// Every block calls it, and ranks its share of the sample. It posts the splitters among them,
  /// and waits for the rest. `sample` is shared memory, which is free again when it returns.
  __device__ void choose(const Job<Word>& job, const Exchange<Shape>& exchange, unsigned launch,
                         Word* sample) {
    const unsigned buckets = gridDim.x;
    const Word* own = sample + blockIdx.x * draws_a_bucket;
    if (threadIdx.x < buckets) {
      exchange.board.prefetch(exchange.splitter_word(threadIdx.x));
    }
    draw(job, draws_a_bucket * buckets, sample);
    rank(own, sample, draws_a_bucket * buckets);
    if (const unsigned bucket = threadIdx.x; bucket < buckets) {
      const unsigned next = bucket + 1;
      Tie tie{};
      for (unsigned i = 0; i < draws_a_bucket; ++i) {
        const auto first = static_cast<std::uint16_t>(ranks_[i]);
        const auto copies = static_cast<std::uint16_t>(ranks_[i] >> 16U);
        if (next * draws_a_bucket - 1 - first < copies) {
          tie = {own[i], first, copies};
        }
      }
      const unsigned word = exchange.splitter_word(bucket);
      if (tie.copies != 0) {
        exchange.board.template post<Tie>(launch, word, {Board::Status::complete, tie});
      }
      ties_[bucket] = tie = exchange.board.await(launch, word, tie).value;
      tree_[next == buckets ? 0 : (buckets + next) >> (lowest_bit(next) + 1)] = tie.word;
    }
    __syncthreads();
  }

  /// Sets the tile's buckets. A few searches at a time are in flight.
  __device__ void find(Tile<Shape>& tile) const {
    constexpr unsigned together = Shape::tile_items < 2 ? 1 : 2;
#pragma unroll
    for (unsigned first = 0; first < Shape::tile_items; first += together) {
#pragma unroll
      for (unsigned i = first; i < first + together; ++i) {
        tile.buckets[i] = sizeof(Word);  // a node's offset in bytes, until the leaves
      }
      if (first >= tile.held) {
        continue;
      }
#pragma unroll
      for (unsigned level = 1; level < most_blocks; level *= 2) {
        if (level >= fewest_blocks && level >= gridDim.x) {
          break;
        }
#pragma unroll
        for (unsigned i = first; i < first + together; ++i) {
          unsigned& node = tile.buckets[i];
          const Word splitter =
              *reinterpret_cast<const Word*>(reinterpret_cast<const char*>(tree_) + node);
          node = 2 * node + (tile.words[i] > splitter ? unsigned{sizeof(Word)} : 0);
        }
      }
#pragma unroll
      for (unsigned i = first; i < first + together; ++i) {
        tile.buckets[i] = tile.buckets[i] / sizeof(Word) - gridDim.x;
        if (const Tie tie = ties_[tile.buckets[i]]; tile.words[i] == tie.word) {
          const unsigned lot =
              golden * ((blockIdx.x * Shape::tile_items + i) * Shape::threads + threadIdx.x);
          tile.buckets[i] = (tie.first + __umulhi(lot, tie.copies)) / draws_a_bucket;
        }
      }
    }
  }

 private:
  /// A bucket's last word. Its equals are dealt out among the buckets as its copies in the sample
  /// are, so a common key fills several.
  struct alignas(2 * sizeof(Word)) Tie {
    Word word;
    std::uint16_t first, copies;
  };

  __device__ void draw(const Job<Word>& job, unsigned draws, Word* sample) {
    using Four = Group<Word, 4>;
    if (const unsigned first = 4 * threadIdx.x; first < draws) {
      Four four;
#pragma unroll
      for (unsigned i = 0; i < 4; ++i) {
        const unsigned at = drawn_position(job.count, first + i, highest_bit(draws));
        four.words[i] = job.code.encode(job.input[at]);
      }
      reinterpret_cast<Four*>(sample)[threadIdx.x] = four;
    }
    if (threadIdx.x < draws_a_bucket) {
      ranks_[threadIdx.x] = 0;
    }
    __syncthreads();
  }

  __device__ void rank(const Word* own, const Word* sample, unsigned draws) {
    const Word word = own[threadIdx.x % draws_a_bucket];
    unsigned counts = 0;
#pragma unroll 2
    for (unsigned at = threadIdx.x / draws_a_bucket; at < draws / 4;
         at += Shape::threads / draws_a_bucket) {
      const auto others = reinterpret_cast<const Group<Word, 4>*>(sample)[at];
#pragma unroll
      for (const Word other : others.words) {
        counts += (other < word ? 1 : 0) + (other == word ? 1U << 16U : 0);
      }
    }
    atomicAdd(&ranks_[threadIdx.x % draws_a_bucket], counts);
    __syncthreads();
  }

  Word tree_[most_blocks];  ///< level by level from 1 on, so that searches meet in few banks
  Tie ties_[most_blocks];
  unsigned
      ranks_[draws_a_bucket];  ///< how many draws are less, and in the high half how many are equal
};

}  // namespace peakline::detail::sample_sort
