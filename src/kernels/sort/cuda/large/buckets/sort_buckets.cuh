#pragma once

#include "kernels/sort/cuda/large/buckets/bucket_sort.cuh"
#include "kernels/sort/cuda/large/buckets/gather.cuh"
#include "kernels/sort/cuda/large/buckets/leftovers.cuh"
#include "kernels/sort/cuda/large/buckets/turns.cuh"

namespace peakline::detail::radix::large {

/// One thread's part of a bucket. A pair is sorted as one word: its code's distance from the
/// bucket's least, above its position, which keeps equal keys in order and finds the value.
template <class Key, class Value, class Shape>
class Bucket {
  static constexpr unsigned items = Shape::items;
  static constexpr unsigned position_bits =
      has_values<Value> ? std::bit_width(Shape::threads * items - 1) : 0;
  using Word = Key;
  using Sort = BucketSort<Word, Shape::threads, items>;
  using Bins = Counters<Shape::threads, Shape::counters>;

  struct Shared {
    Sort sort;
    union {
      Bins bins;
      Value values[Sort::capacity];
    };
  };

 public:
  static constexpr std::size_t shared_bytes = sizeof(Shared);
  static constexpr unsigned capacity = Sort::capacity;
  static constexpr unsigned bins = Bins::size;

  __device__ explicit Bucket(const KeyCode<Key>& code) : flips_(code.sign ^ code.invert) {}

  __device__ void set(unsigned item, Key key, Value value) {
    keys_[item] = key;
    values_[item] = value;
  }

  /// Returns whether the thread's keys fit their words.
  __device__ bool put_in_bins(unsigned size, const Ruler<Key>& ruler, Key least) {
    if constexpr (has_values<Value>) {
      __syncthreads();  // the values of the bucket before lie in the bins
    }
    shared().bins.clear();
    __syncthreads();
    Key distances = 0;
    unsigned first = position_of<items>(0);  // NOLINT(misc-const-correctness): the assembly
    asm volatile("" : "+r"(first));          // or each position would hold a register throughout
#pragma unroll
    for (unsigned i = 0; i < items; ++i) {
      keys_[i] ^= flips_;
      if constexpr (has_values<Value>) {
        const bool is_pair = is_among<items>(size, i);
        distances |= is_pair ? keys_[i] - least : 0;
        keys_[i] =
            is_pair ? ((keys_[i] - least) << position_bits) + first + i * warp_size : ~Word{0};
      }
    }
    shared().sort.put_in_bins(keys_, size, shared().bins, [&](unsigned i) {
      return ruler.part_inside(code_of(keys_[i], least));
    });
    if constexpr (has_values<Value>) {
#pragma unroll
      for (unsigned i = 0; i < items; ++i) {
        shared().values[position_of<items>(i)] = values_[i];
      }
    }
    return distances <= ~Word{0} >> position_bits;
  }

  __device__ static Key code_of(Word word, Key least) {
    return has_values<Value> ? (word >> position_bits) + least : word;
  }

  __device__ static Sort& sort() { return shared().sort; }

  __device__ void store(Arrays<Key, Value> to, Part part, Key least) const {
    Key* keys = to.keys + part.begin;
    for_each_in_lines<Shape::threads, items>(keys, part.size, [&](int first, int offset) {
      const Word word = sort().words()[first + offset];
      (keys + first)[offset] = code_of(word, least) ^ flips_;
      if constexpr (has_values<Value>) {
        (to.values + part.begin + first)[offset] = shared().values[word % (1U << position_bits)];
      }
    });
  }

 private:
  __device__ static Shared& shared() { return dynamic_shared_as<Shared>(); }

  Key flips_;
  Key keys_[items];
  Value values_[items];
};

/// The block copies a part to its stretch of the output, as it is.
template <class Key, class Value>
__device__ void copy_part(const Job<Key, Value>& job, const PartIndex& index, unsigned which) {
  const Part part = index.part(which);
  const Piece* piece = index.pieces + std::size_t{which} * index.most_pieces;
#pragma unroll 1
  for (unsigned at = threadIdx.x; at < part.size; at += blockDim.x) {
    while (piece[1].start <= at) {
      ++piece;
    }
    copy_item(job.input, at + piece->shift, job.output, part.begin + at);
  }
}

/// Gathers and sorts each bucket. One that is too large, or too uneven, is left to the digits.
template <class Key, class Value, class Shape>
__global__ void __launch_bounds__(Shape::threads, Shape::blocks)
    sort_buckets(const __grid_constant__ Job<Key, Value> job, const __grid_constant__ Cut cut,
                 Leftovers leftovers, Route<Key>* route) {
  using BlockBucket = Bucket<Key, Value, Shape>;
  follow_last_kernel();
  if (!route->goes_on_after(2)) {
    return;
  }
  __shared__ Ruler<Key> ruler;
  __shared__ std::uint64_t width;
  if (threadIdx.x == 0) {
    ruler = route->ruler.finer(cut.ways).finer(BlockBucket::bins);
    width = ~std::uint64_t{0} / ruler.outer;
  }
  __syncthreads();
  const PartIndex& index = cut.to;
  BlockBucket bucket(job.code);
  Gather<Shape::threads, Shape::items> gather;
  const auto load = [&] {
    gather.load(index, job.input, static_cast<Key>(~(job.code.sign ^ job.code.invert)),
                [&](unsigned i, Key key, Value value) { bucket.set(i, key, value); });
  };

  gather.find(index, blockIdx.x, 0);
  gather.fetch(index);
  load();
  gather.find(index, blockIdx.x + gridDim.x, 0);
  for (Turns<2> turns(route->tickets[2]); turns[0] < index.count; turns.advance()) {
    const unsigned drawn = turns.draw();
    const Part part = gather.part();
    const unsigned size = part.size <= BlockBucket::capacity ? part.size : 0;
    gather.fetch(index);
    const Key least = ruler.low + static_cast<Key>(turns[0] * width >> 32U);
    const bool fits = bucket.put_in_bins(size, ruler, least);
    turns.announce(drawn);
    load();
    gather.find(index, turns[2], 0);
    const bool is_span_sorted = BlockBucket::sort().sort_spans(size);
    if (BlockBucket::sort().join_spans(size, fits && is_span_sorted) && size == part.size) {
      bucket.store(job.output, part, least);
    } else {
      copy_part(job, index, turns[0]);
      if (threadIdx.x == 0) {
        leftovers.add(*route, turns[0], part);
      }
    }
  }
}

}  // namespace peakline::detail::radix::large
