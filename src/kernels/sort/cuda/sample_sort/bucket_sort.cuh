#pragma once

#include "kernels/sort/cuda/sample_sort/even_cuts.cuh"
#include "kernels/sort/cuda/sample_sort/merge_sort.cuh"

namespace peakline::detail::sample_sort {

/// A thread's share of a bucket.
template <class Shape>
struct Share {
  static constexpr unsigned items = Shape::bucket_items;

  Shape::Key words[items];
  unsigned counters[items];  ///< of their bins, as offsets in bytes
  unsigned end;              ///< it holds the items before this one
  bool skips_first;          ///< but for the first
  unsigned rows;             ///< the greatest `end` in the warp

  [[nodiscard]] __device__ bool holds(unsigned item) const {
    return item < end && (item != 0 || !skips_first);
  }

  /// Calls `use(item)` for at least those that the warp holds, a few at a time.
  template <class Use>
  __device__ void for_each(Use use) const {
    constexpr unsigned always = items / 2;
#pragma unroll
    for (unsigned i = 0; i < items; ++i) {
      if (i >= always && (i - always) % 2 == 0 && i >= rows) {
        break;
      }
      use(i);
    }
  }
};

/// Sorts a bucket and writes it to the output. It lives in shared memory, and the whole block makes
/// each call.
///
/// A counting sort into about one bin a word leaves each word a few positions from its own. Warps
/// then sort overlapping windows in registers, and write their middles. Crowded bins are merged.
template <class Shape>
class BucketSort {
  using Key = Shape::Key;

 public:
  static constexpr unsigned bins = Shape::threads * Shape::bin_vectors * 4;
  static constexpr unsigned capacity = Shape::threads * Shape::room_items;

  /// Room for `capacity` words, which others may use until `finish`.
  __device__ Key* words() { return words_; }

  /// A barrier must follow it before `count`.
  __device__ void clear() {
#pragma unroll
    for (unsigned i = 0; i < Shape::bin_vectors; ++i) {
      own_counters(i) = uint4{};
    }
  }

  /// The words lie within one run of `bins` parts of `cuts`. A barrier must follow it.
  __device__ void count(Share<Shape>& share, const EvenCuts<Key>& cuts) {
    constexpr unsigned bytes = sizeof(unsigned);
    const EvenCuts<Key> offset_of = cuts.finer(bytes);
    // A branch round an atomic would wait for it, so a lane with no item has a spare counter.
    const unsigned spare = (bins + lane_index()) * bytes;
    share.for_each([&](unsigned i) {
      const unsigned offset = offset_of(share.words[i]) & (bins - 1) * bytes;
      share.counters[i] = share.holds(i) ? offset : spare;
      atomicAdd(counter_at(share.counters[i]), 1U);
    });
  }

  /// Writes what was counted to the output. The threads' `earlier` add up to its position there.
  __device__ void finish(const Job<Key>& job, const Share<Shape>& share, unsigned earlier) {
    const auto [first, size, margin, front] = scan(job, earlier);
    unsigned positions[Share<Shape>::items];
    share.for_each(
        [&](unsigned i) { positions[i] = atomicAdd(counter_at(share.counters[i]), 1U); });
    share.for_each([&](unsigned i) {
      if (share.holds(i)) {
        words_[positions[i]] = share.words[i];
      }
    });
    if (threadIdx.x < front) {
      words_[threadIdx.x] = 0;
    }
    if (threadIdx.x < window) {
      words_[front + size + threadIdx.x] = ~Key{0};
    }
    __syncthreads();
    if (margin <= widest_margin) {
      write_windows(job, job.output + first, front, size, margin);
    } else {
      merge_sort<Shape::room_items>(words_, size);
      write(job, first, size);
    }
  }

  /// For words that lie in order in `words()`.
  __device__ void write(const Job<Key>& job, unsigned first, unsigned size) const {
#pragma unroll 2
    for (unsigned at = threadIdx.x; at < size; at += Shape::threads) {
      job.output[first + at] = job.code.decode(words_[at]);
    }
  }

 private:
  static constexpr unsigned warps = Shape::threads / warp_size;
  static constexpr unsigned lane_words = 4;
  static constexpr unsigned window = lane_words * warp_size;

  /// A window's ends are not written. They are wide enough to hold the rest of any bin.
  static constexpr unsigned widest_margin = 32;

  using Lane = Group<Key, lane_words>;

  struct Layout {
    unsigned first;  ///< in the output
    unsigned size;
    unsigned margin;
    unsigned front;  ///< where the words start in `words_`
  };

  struct alignas(uint4) WarpTotals {
    unsigned counts;  ///< of each of a thread's vectors, in 16 bits
    unsigned fullest;
    unsigned earlier;
  };

  __device__ uint4& own_counters(unsigned vector) {
    return reinterpret_cast<uint4*>(counters_)[vector * Shape::threads + threadIdx.x];
  }

  __device__ unsigned* counter_at(unsigned offset) {
    return reinterpret_cast<unsigned*>(reinterpret_cast<char*>(counters_) + offset);
  }

  /// Turns the counts into positions in `words_`. It ends with a barrier.
  __device__ Layout scan(const Job<Key>& job, unsigned earlier) {
    static_assert(Shape::bin_vectors <= 2 && capacity < 1U << 16U);
    const auto sum = [](unsigned value) { return cu::warp_reduce(value, cu::Sum<unsigned>{}); };
    const auto most = [](unsigned value) { return cu::warp_reduce(value, cu::Max<unsigned>{}); };
    uint4 own[Shape::bin_vectors];
    unsigned counts = 0;
    unsigned fullest = 0;
#pragma unroll
    for (unsigned i = 0; i < Shape::bin_vectors; ++i) {
      const auto [x, y, z, w] = own[i] = own_counters(i);
      counts += (x + y + z + w) << 16 * i;
      fullest = max(max(fullest, max(x, y)), max(z, w));
    }
    if (const WarpTotals totals{sum(counts), most(fullest), sum(earlier)}; lane_index() == 0) {
      warp_totals_[warp_index()] = totals;
    }
    unsigned starts = cu::warp_scan(counts, cu::Sum<unsigned>{}, 0).exclusive;
    __syncthreads();

    const WarpTotals other = lane_index() < warps ? warp_totals_[lane_index()] : WarpTotals{};
    starts += sum(lane_index() < warp_index() ? other.counts : 0);
    counts = sum(other.counts);
    Layout layout{.first = sum(other.earlier),
                  .size = (counts & 0xFFFFU) + (counts >> 16U),
                  .margin = (most(other.fullest) + lane_words - 2) / lane_words * lane_words,
                  .front = 0};
    if (layout.margin <= widest_margin) {
      // Windows start where the output's sectors do.
      const auto address = reinterpret_cast<std::uintptr_t>(job.output + layout.first);
      layout.front = widest_margin + address / sizeof(Key) % 8;
    }
#pragma unroll
    for (unsigned i = 0; i < Shape::bin_vectors; ++i) {
      const unsigned start =
          layout.front + ((i == 0 ? starts : counts + (starts >> 16U)) & 0xFFFFU);
      const auto [x, y, z, w] = own[i];
      own_counters(i) = {start, start + x, start + x + y, start + x + y + z};
    }
    __syncthreads();
    return layout;
  }

  __device__ void write_windows(const Job<Key>& job, Key* output, unsigned front, unsigned size,
                                unsigned margin) const {
    const unsigned middle = window - 2 * margin;
    const unsigned own = lane_index() * lane_words - margin;
#pragma unroll 1
    for (unsigned start = widest_margin + warp_index() * middle; start < front + size;
         start += warps * middle) {
      Lane lane = *reinterpret_cast<const Lane*>(&words_[start + own]);
      sort_window(lane.words);
      recode(job.code, lane.words, [&](Key code) { return job.code.decode(code); });
      const auto at = static_cast<int>(start + own - front);
      if (own >= middle) {
        continue;
      }
      if (at >= 0 && at + lane_words <= size) {
        *reinterpret_cast<Lane*>(output + at) = lane;
      } else {
#pragma unroll
        for (unsigned i = 0; i < lane_words; ++i) {
          if (at + i < size) {
            output[at + i] = lane.words[i];
          }
        }
      }
    }
  }

  /// Exchanges neighbours, odd and even by turns, until the warp's words are in order.
  __device__ static void sort_window(Key (&words)[lane_words]) {
    const auto order = [&](unsigned i) {
      const Key least = min(words[i], words[i + 1]);
      words[i + 1] = max(words[i], words[i + 1]);
      words[i] = least;
    };
    const bool is_first = lane_index() == 0;
    const bool is_last = lane_index() == warp_size - 1;
    order(0);
    order(2);
    Key before = __shfl_up_sync(all_lanes, words[3], 1);
    Key after = __shfl_down_sync(all_lanes, words[0], 1);
    do {  // NOLINT(cppcoreguidelines-avoid-do-while): hardly a window is in order yet
      order(1);
      words[0] = is_first ? words[0] : max(words[0], before);
      words[3] = is_last ? words[3] : min(words[3], after);
      order(0);
      order(2);
      before = __shfl_up_sync(all_lanes, words[3], 1);
      after = __shfl_down_sync(all_lanes, words[0], 1);
    } while (__any_sync(all_lanes, (words[2] < words[1]) | (!is_first & (words[0] < before))));
  }

  alignas(uint4) Key words_[capacity + 2 * window];
  alignas(uint4) unsigned counters_[bins + warp_size];
  WarpTotals warp_totals_[warps];
};

}  // namespace peakline::detail::sample_sort
