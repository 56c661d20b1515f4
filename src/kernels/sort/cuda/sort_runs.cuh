#pragma once

#include "kernels/sort/cuda/phases.cuh"
#include "kernels/sort/cuda/plan.cuh"
#include "kernels/sort/cuda/stage.cuh"
#include "support/arithmetic.hpp"

namespace peakline::detail::radix {

/// A longer run of keys with one prefix is left as it is.
inline constexpr unsigned longest_run = 128;

/// A tile's keys, with `longest_run` more on each side, in which each short run is sorted by
/// counting the keys that come before each. A short run belongs to the tile in which it starts.
///
/// In place, a neighbour may be reordering the keys at either side while they are read. That leaves
/// their prefixes, which are all that this tile takes from runs that are not its own.
template <class Key, class Value, unsigned Items>
class RunWindow {
  using TileStage = Stage<Key, Value, Items>;

 public:
  __host__ __device__ static unsigned own_size(unsigned threads) {
    return threads * Items - 2 * longest_run;
  }

  __device__ RunWindow(const Job<Key, Value>& job, const Step<Key, Value>& step, unsigned tile)
      : job_(job),
        step_(step),
        origin_(std::size_t{tile} * own_size(blockDim.x) - longest_run),
        first_(tile == 0 ? longest_run : 0),
        last_(static_cast<unsigned>(min(std::size_t{TileStage::size()}, step.count - origin_))) {}

  __device__ void load_codes() const {
    Key keys[Items];
    const Key* from = step_.from.keys + (origin_ + position(0));
    __builtin_assume(__isGlobal(from));
#pragma unroll
    for (unsigned i = 0; i < Items; ++i) {
      keys[i] = position(i) >= first_ && position(i) < last_ ? from[std::size_t{i} * warp_size] : 0;
    }
    job_.with_order(step_.has_stand_ins, [&](auto order) {
#pragma unroll
      for (unsigned i = 0; i < Items; ++i) {
        codes()[position(i)] = order(keys[i]);
      }
    });
  }

  /// Returns whether one of this thread's keys is out of order.
  __device__ bool mark_run_starts() const {
    const Key prefix = step_.prefix;
    bool is_unsorted = false;
#pragma unroll 4
    for (unsigned i = 0; i < Items; ++i) {
      const unsigned at = position(i);
      const Key code = codes()[at];
      const Key previous = codes()[max(at, 1U) - 1];
      const bool starts = at <= first_ || at >= last_ || ((code ^ previous) & prefix) != 0;
      is_unsorted |= !starts && previous > code;
      const unsigned lanes = __ballot_sync(all_lanes, starts ? 1 : 0);
      if (lane_index() == 0) {
        run_starts()[at / warp_size] = lanes;
      }
    }
    if (threadIdx.x == 0) {
      run_starts()[TileStage::size() / warp_size] = 1;
    }
    return is_unsorted;
  }

  /// Finds how far this thread's keys move. Returns whether one is out of order in a long run.
  __device__ bool choose_moves(bool is_unsorted) const {
    const bool is_in_place = step_.from.keys == step_.to.keys;
    bool has_long_run = false;
#pragma unroll 1
    for (unsigned i = 0; i < Items; ++i) {
      const unsigned at = position(i);
      bool is_written = is_own(at);
      int distance = 0;
      // Even in a sorted window a run has one writer, since the neighbour's may not be sorted.
      if (at >= longest_run && at < last_ && (is_unsorted || is_near_edge(at))) {
        if (const Run run = run_around(at); run.last - run.first <= longest_run) {
          is_written = is_own(run.first);
          distance = is_unsorted ? static_cast<int>(run.first + count_before(run, at) - at) : 0;
        } else {
          has_long_run |= is_own(at) && at != run.first && codes()[at - 1] > codes()[at];
        }
      }
      is_written &= distance != 0 || !is_in_place;
      moves()[at] = is_written ? static_cast<std::int8_t>(distance) : not_written;
    }
    return has_long_run;
  }

  /// The whole block calls it.
  template <class T>
  __device__ void move(const T* from, T* to) const {
    from += origin_ + position(0);
    to += origin_ + position(0);
    __builtin_assume(__isGlobal(from));
    __builtin_assume(__isGlobal(to));
    T items[Items];
#pragma unroll
    for (unsigned i = 0; i < Items; ++i) {
      items[i] = moves()[position(i)] != not_written ? from[std::size_t{i} * warp_size] : 0;
    }
    __syncthreads();
#pragma unroll
    for (unsigned i = 0; i < Items; ++i) {
      if (const std::int8_t distance = moves()[position(i)]; distance != not_written) {
        (to + distance)[i * warp_size] = items[i];
      }
    }
  }

 private:
  struct Run {
    unsigned first, last;
  };

  static constexpr std::int8_t not_written = -128;

  __device__ static unsigned position(unsigned item) { return TileStage::position(item); }
  __device__ static Key* codes() { return &TileStage::key(0); }

  __device__ static std::int8_t* moves() {
    static_assert(std::size_t{Items} * warp_size <= digits * sizeof(unsigned),
                  "the moves replace the counters");
    return reinterpret_cast<std::int8_t*>(TileStage::counters(0));
  }

  /// A bit for each position.
  __device__ static unsigned* run_starts() {
    __shared__ unsigned words[Items * warp_size + 1];
    return words;
  }

  [[nodiscard]] __device__ bool is_own(unsigned at) const {
    return at >= longest_run && at < min(last_, TileStage::size() - longest_run);
  }

  /// Whether a short run there may start in another tile than the one that `at` belongs to.
  __device__ static bool is_near_edge(unsigned at) {
    return at < 2 * longest_run || at >= TileStage::size() - longest_run;
  }

  /// A long run comes back cut, but still longer than `longest_run`.
  __device__ static Run run_around(unsigned at) {
    constexpr unsigned reach = longest_run / warp_size;
    const unsigned word = at / warp_size;
    const unsigned later_lanes = ~1U << lane_index();
    unsigned low_word = word;
    unsigned high_word = word;
    unsigned low = run_starts()[word] & ~later_lanes;
    unsigned high = run_starts()[word] & later_lanes;
    while (low == 0 && word - low_word < reach) {
      low = run_starts()[--low_word];
    }
    while (high == 0 && high_word - word < reach) {
      high = run_starts()[++high_word];
    }
    return {low_word * warp_size + highest_bit(low | 1U),
            high_word * warp_size + (high == 0 ? warp_size : lowest_bit(high))};
  }

  __device__ static unsigned count_before(Run run, unsigned at) {
    using Wide = std::conditional_t<sizeof(Key) == 4, std::uint64_t, __uint128_t>;
    const auto stable_code = [](unsigned of) { return Wide{codes()[of]} << 32U | of; };
    const Wide own = stable_code(at);
    unsigned before = 0;
#pragma unroll 4
    for (unsigned other = run.first; other < run.last; ++other) {
      before += stable_code(other) < own ? 1 : 0;
    }
    return before;
  }

  const Job<Key, Value>& job_;
  const Step<Key, Value>& step_;
  std::size_t origin_;  ///< wraps for the first tile
  unsigned first_;      ///< the positions that hold keys
  unsigned last_;
};

/// Finishes a sort whose keys are in order by `step.prefix`, or reports a long run and gives up.
template <unsigned Items, class Key, class Value>
__device__ void sort_runs(const Job<Key, Value>& job, Progress& progress,
                          const Step<Key, Value>& step, Phases& phases) {
  using Window = RunWindow<Key, Value, Items>;
  volatile unsigned& has_long_run = progress.has_long_run;
  const auto tiles = static_cast<unsigned>(divide_up(step.count, Window::own_size(blockDim.x)));
  phases.for_each_tile(progress, tiles, [&](unsigned tile) {
    const Window window(job, step, tile);
    const bool is_given_up = threadIdx.x == 0 && has_long_run != 0;
    window.load_codes();
    if (__syncthreads_or(is_given_up) != 0) {
      return;
    }
    const bool is_unsorted = __syncthreads_or(window.mark_run_starts()) != 0;
    if (!is_unsorted && step.from.keys == step.to.keys) {
      return;
    }
    if (window.choose_moves(is_unsorted)) {
      has_long_run = 1;
    }
    window.move(step.from.keys, step.to.keys);
    if constexpr (has_values<Value>) {
      window.move(step.from.values, step.to.values);
    }
  });
}

}  // namespace peakline::detail::radix
