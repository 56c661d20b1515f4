#pragma once

// A merge sort in one block's shared memory, for words that are spread too unevenly to count.

#include "kernels/sort/cuda/sample_sort/shape.cuh"

namespace peakline::detail::sample_sort {

/// How many words of `left` are among the `wanted` least of two sorted runs.
template <class Word>
__device__ unsigned taken_from_left(const Word* left, unsigned left_size, const Word* right,
                                    unsigned right_size, unsigned wanted) {
  unsigned low = wanted - min(wanted, right_size);
  unsigned high = min(wanted, left_size);
  while (low < high) {
    const unsigned middle = (low + high) / 2;
    if (left[middle] <= right[wanted - 1 - middle]) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// The whole block calls it, and it ends with a barrier.
template <class Word>
__device__ bool are_in_order(const Word* words, unsigned size) {
  bool in_order = true;
  for (unsigned at = threadIdx.x + 1; at < size; at += blockDim.x) {
    in_order &= words[at - 1] <= words[at];
  }
  return __syncthreads_and(in_order ? 1 : 0) != 0;
}

template <class Word, unsigned Items>
__device__ void sort_in_registers(Word (&own)[Items]) {
#pragma unroll 1
  for (unsigned round = 0; round < Items; round += 2) {
#pragma unroll
    for (unsigned step = 0; step < Items - 1; ++step) {
      const unsigned i = 2 * step % (Items - 1);  // the even places, then the odd
      const Word least = min(own[i], own[i + 1]);
      own[i + 1] = max(own[i], own[i + 1]);
      own[i] = least;
    }
  }
}

/// Gets the words from `first` on that merging the runs either side of `middle` would leave.
template <class Word, unsigned Items>
__device__ void merge_own(const Word* words, unsigned begin, unsigned middle, unsigned end,
                          unsigned first, Word (&own)[Items]) {
  unsigned left = begin + taken_from_left(words + begin, middle - begin, words + middle,
                                          end - middle, first - begin);
  unsigned right = middle + first - left;
  // A run that has ended gives the greatest word, which is as good as any that equals it.
  const auto read = [&](unsigned at, unsigned stop) { return at < stop ? words[at] : ~Word{0}; };
  Word left_word = read(left, middle);
  Word right_word = read(right, end);
#pragma unroll
  for (Word& word : own) {
    const bool is_left = left_word <= right_word;
    word = is_left ? left_word : right_word;
    const Word next = read(is_left ? ++left : ++right, is_left ? middle : end);
    left_word = is_left ? next : left_word;
    right_word = is_left ? right_word : next;
  }
}

/// Sorts `size` words, and may overwrite what follows them, up to a multiple of `Items`. The whole
/// block calls it, and it ends with a barrier.
template <unsigned Items, class Word>
__device__ void merge_sort(Word* words, unsigned size) {
  static_assert(Items % 2 == 0 && sizeof(Group<Word, Items>) == Items * sizeof(Word));
  if (are_in_order(words, size)) {
    return;
  }
  const unsigned first = threadIdx.x * Items;
  Group<Word, Items> own;
  const auto put_own = [&] { reinterpret_cast<Group<Word, Items>*>(words)[threadIdx.x] = own; };
  if (first < size) {
#pragma unroll
    for (unsigned i = 0; i < Items; ++i) {
      own.words[i] = first + i < size ? words[first + i] : ~Word{0};
    }
    sort_in_registers(own.words);
    put_own();
  }
  __syncthreads();
  for (unsigned threads = 1; threads * Items < size; threads *= 2) {
    const unsigned begin = (threadIdx.x & ~(2 * threads - 1)) * Items;
    const unsigned middle = begin + threads * Items;
    const bool merges = first < size && middle < size && words[middle] < words[middle - 1];
    if (merges) {
      merge_own(words, begin, middle, min(middle + threads * Items, size), first, own.words);
    }
    __syncthreads();
    if (merges) {
      put_own();
    }
    __syncthreads();
  }
}

}  // namespace peakline::detail::sample_sort
