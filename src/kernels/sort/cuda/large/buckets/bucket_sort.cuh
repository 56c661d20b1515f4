#pragma once

#include "kernels/sort/cuda/large/buckets/counters.cuh"

namespace peakline::detail::radix::large {

/// Sorts up to `Threads * Items` unsigned words in shared memory, where it lives, if they are
/// spread evenly. A counting sort into about one bin a word leaves each a few positions from its
/// own, and exchanges between neighbours, in registers, do the rest.
template <class Word, unsigned Threads, unsigned Items>
class BucketSort {
  static constexpr unsigned width = sizeof(uint4) / sizeof(Word);
  static_assert(Items % (2 * width) == width, "an odd number of vectors meets no bank conflict");

 public:
  static constexpr unsigned capacity = Threads * Items;

  /// The first step. `words[item]` lies at `position_of<Items>(item)`, and has every bit set from
  /// `size` on. `bin_of(item)` should never fall as words rise. `bins` are clear.
  template <class Bins, class BinOf>
  __device__ void put_in_bins(const Word (&words)[Items], unsigned size, Bins& bins, BinOf bin_of) {
    const bool has_words = warp_index() * span < size;
    const auto counter_of = [&](unsigned i) {
      return bins.choose(is_among<Items>(size, i), bin_of(i));
    };
    if (has_words) {
#pragma unroll
      for (unsigned i = 0; i < Items; ++i) {
        Bins::count(counter_of(i));
      }
    }
    __syncthreads();
    bins.scan();
    __syncthreads();
    if (has_words) {
      Bins::template take<Items>(counter_of,
                                 [&](unsigned i, unsigned at) { words_[at] = words[i]; });
    }
    __syncthreads();
  }

  /// The second: each warp sorts its span. Returns false in a warp whose bins were too crowded.
  __device__ bool sort_spans(unsigned size) {
    if (warp_index() * span >= size) {
      return true;
    }
    auto* own = reinterpret_cast<uint4*>(&words_[threadIdx.x * Items]);
    Word words[Items];
#pragma unroll
    for (unsigned i = 0; i < Items; i += width) {
      const uint4 vector = own[i / width];
      memcpy(&words[i], &vector, sizeof vector);
    }
    bool is_sorted = false;
#pragma unroll 1
    for (unsigned round = 1; round <= most_rounds && !is_sorted; ++round) {
      exchange_neighbours(words);
      is_sorted = round >= fewest_rounds && are_in_order(words);
    }
#pragma unroll
    for (unsigned i = 0; i < Items; i += width) {
      uint4 vector;
      memcpy(&vector, &words[i], sizeof vector);
      own[i / width] = vector;
    }
    return is_sorted;
  }

  /// The last: merges the ends of neighbouring spans. Tells the whole block whether all is sorted.
  __device__ bool join_spans(unsigned size, bool is_span_sorted) {
    __syncthreads();
    bool is_sorted = is_span_sorted;
    if (warp_index() != 0 && warp_index() * span < size) {
      // The second half is read backwards, which makes a bitonic sequence.
      constexpr unsigned half = warp_size / 2;
      const unsigned lane = lane_index();
      Word* seam = &words_[warp_index() * span - half];
      Word word = seam[lane < half ? lane : lane ^ (half - 1)];
#pragma unroll
      for (unsigned distance = half; distance != 0; distance /= 2) {
        const Word other = __shfl_xor_sync(all_lanes, word, static_cast<int>(distance));
        word = (other < word) == ((lane & distance) == 0) ? other : word;
      }
      __syncwarp();
      seam[lane] = word;
      is_sorted &= lane < half ? seam[-1] <= word : word <= seam[warp_size];
    }
    return __syncthreads_and(is_sorted ? 1 : 0) != 0;
  }

  [[nodiscard]] __device__ const Word* words() const { return words_; }

 private:
  static constexpr unsigned span = warp_size * Items;

  /// A round sorts bins of two more words. Few spans have no bin of four.
  static constexpr unsigned fewest_rounds = 2;
  static constexpr unsigned most_rounds = 16;

  __device__ static void order(Word& first, Word& second) {
    const bool swaps = second < first;
    const Word least = swaps ? second : first;
    second = swaps ? first : second;
    first = least;
  }

  __device__ static void exchange_neighbours(Word (&words)[Items]) {
    const Word before = __shfl_up_sync(all_lanes, words[Items - 1], 1);
    const Word after = __shfl_down_sync(all_lanes, words[0], 1);
#pragma unroll
    for (unsigned i = 1; i + 1 < Items; i += 2) {
      order(words[i], words[i + 1]);
    }
    if (lane_index() != 0) {
      words[0] = max(words[0], before);
    }
    if (lane_index() != warp_size - 1) {
      words[Items - 1] = min(words[Items - 1], after);
    }
#pragma unroll
    for (unsigned i = 0; i < Items; i += 2) {
      order(words[i], words[i + 1]);
    }
  }

  /// After a round, which leaves each even word in order with the next.
  __device__ static bool are_in_order(const Word (&words)[Items]) {
    bool in_order = __shfl_up_sync(all_lanes, words[Items - 1], 1) <= words[0];
    in_order |= lane_index() == 0;
#pragma unroll
    for (unsigned i = 1; i + 1 < Items; i += 2) {
      in_order &= words[i] <= words[i + 1];
    }
    return __all_sync(all_lanes, in_order ? 1 : 0) != 0;
  }

  alignas(uint4) Word words_[capacity];
};

}  // namespace peakline::detail::radix::large
