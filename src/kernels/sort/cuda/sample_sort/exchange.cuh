#pragma once

// How blocks hand each other their keys. Each writes its tile in order of bucket, and posts where
// each bucket's piece of it lies. A bucket's block then fetches its pieces.

#include <peakline/cuda/detail/board.cuh>

#include "kernels/sort/cuda/sample_sort/shape.cuh"

namespace peakline::detail::sample_sort {

/// A tile's words for one bucket.
struct Piece {
  std::uint16_t begin = 0;
  std::uint16_t size = 0;
};

/// The second round's posts replace the first's, and their status tells them apart.
inline constexpr auto even_round = Board::Status::partial;
inline constexpr auto splitter_round = Board::Status::complete;

template <class Shape>
struct Exchange {
  using Key = Shape::Key;

  Key* tiles;
  unsigned tile_size;  ///< whole rows of 32
  unsigned log_blocks;
  Board board;

  // The board holds the pieces, the splitters, a vote for each block, and then any posted keys.

  [[nodiscard]] static std::size_t board_words(std::size_t blocks, std::size_t tile_size) {
    return blocks * (blocks + splitter_words + 1 + (Shape::posts_keys ? tile_size * key_words : 0));
  }

  [[nodiscard]] __device__ static unsigned piece_word(unsigned tile, unsigned bucket) {
    return tile * gridDim.x + bucket;
  }

  [[nodiscard]] __device__ static unsigned splitter_word(unsigned bucket) {
    return piece_word(gridDim.x, bucket * splitter_words);
  }

  [[nodiscard]] __device__ static unsigned vote_word(unsigned block) {
    return splitter_word(gridDim.x) + block;
  }

  [[nodiscard]] __device__ unsigned key_word(unsigned tile, unsigned position) const {
    return vote_word(gridDim.x) + (tile * tile_size + position) * key_words;
  }

  // The whole block makes each of the remaining calls.

  __device__ void prefetch_posts() const {
    if (const unsigned first = threadIdx.x * Board::words_per_line; first < gridDim.x) {
      board.prefetch(piece_word(blockIdx.x, first));
    }
  }

  /// Thread `i` has bucket `i`'s piece.
  __device__ void post(unsigned launch, Board::Status round, Piece piece) const {
    if (threadIdx.x < gridDim.x) {
      board.post<Piece>(launch, piece_word(blockIdx.x, threadIdx.x), {round, piece});
    }
  }

  /// Writes the tile from shared memory, and then posts its pieces. A reader calls `acquire`.
  __device__ void send(unsigned launch, Board::Status round, const Key* words, Piece piece) const {
    constexpr unsigned width = sizeof(uint4) / sizeof(Key);
    auto* to = reinterpret_cast<uint4*>(tiles + std::size_t{blockIdx.x} * tile_size);
#pragma unroll
    for (unsigned i = 0; i < Shape::tile_items; i += width) {
      if (const unsigned at = i / width * Shape::threads + threadIdx.x; at * width < tile_size) {
        to[at] = reinterpret_cast<const uint4*>(words)[at];
      }
    }
    __syncthreads();
    if (threadIdx.x < gridDim.x) {
      asm volatile("fence.acq_rel.gpu;" ::: "memory");
    }
    post(launch, round, piece);
  }

  /// Instead of `send`, for a small tile. It takes twice the bytes, but no fence.
  __device__ void post_keys(unsigned launch, const Key* words) const {
#pragma unroll
    for (unsigned i = 0; i < Shape::tile_items; ++i) {
      if (const unsigned at = i * Shape::threads + threadIdx.x; at < tile_size) {
        board.post<Key>(launch, key_word(blockIdx.x, at), {even_round, words[at]});
      }
    }
  }

  /// A fence that need not wait for earlier writes is 0.5 us sooner.
  __device__ static void acquire() {
#if __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12080
    asm volatile("fence.acquire.gpu;" ::: "memory");
#else
    asm volatile("fence.acq_rel.gpu;" ::: "memory");
#endif
  }

 private:
  static constexpr unsigned key_words = Board::words_for<Key>;
  static constexpr unsigned splitter_words = 2 * key_words;
};

}  // namespace peakline::detail::sample_sort
