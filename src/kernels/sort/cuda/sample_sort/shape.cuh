#pragma once

#include <cstddef>
#include <cstdint>
#include <peakline/cuda/warp.cuh>

#include "kernels/sort/key_code.hpp"

namespace peakline::detail::sample_sort {

using cu::all_lanes;
using cu::lane_index;
using cu::warp_index;
using cu::warp_size;

template <class Key>
struct Job {
  const Key* input;
  Key* output;  ///< may be the input
  unsigned count;
  KeyCode<Key> code;
};

// Chosen on an H100 by cold-cache time; other GPUs take the same as far as they fit, unmeasured.
// Items are for each thread: of a tile, of a bucket in registers, and of one in shared memory.

template <class Word>
struct SmallShape {
  using Key = Word;
  static constexpr unsigned threads = 512;
  static constexpr unsigned tile_items = sizeof(Key) == 4 ? 2 : 1;
  static constexpr unsigned bucket_items = sizeof(Key) == 4 ? 8 : 6;
  static constexpr unsigned room_items = bucket_items;
  static constexpr unsigned bin_vectors = 1;
  static constexpr bool posts_keys = true;
};

template <class Word>
struct LargeShape {
  using Key = Word;
  static constexpr unsigned threads = 1024;
  static constexpr unsigned tile_items = sizeof(Key) == 4 ? 8 : 4;
  static constexpr unsigned bucket_items = 2 * tile_items;
  static constexpr unsigned room_items = sizeof(Key) == 4 ? 20 : 10;
  static constexpr unsigned bin_vectors = sizeof(Key) == 4 ? 2 : 1;
  static constexpr bool posts_keys = false;
};

/// Each block has one tile of the input and one bucket of the output. They number a power of two.
inline constexpr unsigned fewest_blocks = 16;
inline constexpr unsigned most_blocks = 128;

/// Neighbours that move in one instruction.
template <class Word, unsigned Size>
struct alignas(Size * sizeof(Word) < 16 ? Size * sizeof(Word) : 16) Group {
  Word words[Size];
};

/// Replaces each word by `any(word)`, which for integers is an exclusive or.
template <class Word, unsigned Size, class Any>
__device__ void recode(const KeyCode<Word>& code, Word (&words)[Size], Any any) {
  if (code.is_float()) {
#pragma unroll
    for (Word& word : words) {
      word = any(word);
    }
  } else {
#pragma unroll
    for (Word& word : words) {
      word ^= code.sign ^ code.invert;
    }
  }
}

}  // namespace peakline::detail::sample_sort
