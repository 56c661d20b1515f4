#pragma once

#include "kernels/sort/cuda/job.cuh"

namespace peakline::detail::radix {

enum class Action : std::uint8_t { sort_place, sort_runs, copy, stop };

template <class Key, class Value>
struct Step {
  Action action;
  Arrays<Key, Value> from;
  Arrays<Key, Value> to;
  std::size_t count;
  unsigned tiles;
  unsigned place;  ///< of `sort_place`
  Key prefix;      ///< the bits of the places sorted so far
  bool has_stand_ins;
};

/// Chooses a sort's steps from the digit counts. Every block makes the same plan, in shared memory.
///
/// A place whose digit never varies is skipped. Where the top few places should leave only short
/// runs of keys that they cannot tell apart, only those are sorted, and then each run by itself.
/// Should a run turn out long, all places are sorted after all.
template <class Key, class Value>
class Plan {
 public:
  /// The whole block calls it.
  __device__ void make(const Job<Key, Value>& job, const Workspace<Key, Value>& workspace,
                       bool may_sort_runs) {
    const Progress& progress = *workspace.progress;
    __shared__ Count commonest[sizeof(Key)];
    if (threadIdx.x == 0) {
      const Share<Key, Value> share = workspace.share_of(job);
      output_ = share.output;
      spare_ = share.spare;
      step_ = {.action = Action::copy,
               .from = share.input,
               .to = share.input,
               .count = share.count,
               .tiles = workspace.tiles_for(share.count),
               .place = 0,
               .prefix = 0,
               .has_stand_ins = has_values<Value> && progress.has_stand_ins != 0};
    }
    if (warp_index() < sizeof(Key)) {
      Count most = 0;
#pragma unroll
      for (unsigned digit = 0; digit < digits; digit += warp_size) {
        most = max(most, progress.digit_counts[warp_index()][digit + lane_index()]);
      }
      commonest[warp_index()] = cu::warp_reduce(most, cu::Max<Count>{});
    }
    __syncthreads();
    if (threadIdx.x == 0) {
      choose_places(job, commonest, may_sort_runs);
    }
  }

  [[nodiscard]] __device__ const Step<Key, Value>& step() const { return step_; }

  /// One thread calls it, between phases.
  __device__ void advance(const Progress& progress) {
    if (step_.action == Action::sort_runs && progress.has_long_run != 0) {
      places_left_ = varying_;
    } else {
      step_.from = step_.to;
    }
    step_.to = output_;
    const bool is_in_output = step_.from.keys == output_.keys;
    if (places_left_ != 0) {
      // From a separate input, start so as to end in the output.
      const bool is_in_spare = step_.from.keys == spare_.keys;
      if (is_in_output || (!is_in_spare && __popc(places_left_) % 2 == 0)) {
        step_.to = spare_;
      }
      step_.action = Action::sort_place;
      step_.place = lowest_bit(places_left_);
      step_.prefix |= Key{digits - 1} << (8 * step_.place);
      places_left_ &= places_left_ - 1;
    } else if (has_runs_left_) {
      step_.action = Action::sort_runs;
      has_runs_left_ = false;
    } else {
      step_.action = is_in_output ? Action::stop : Action::copy;
    }
  }

 private:
  /// Sorting runs of this length costs about as much as one more place.
  static constexpr float longest_expected_run = 6;

  __device__ void choose_places(const Job<Key, Value>& job, const Count* commonest,
                                bool may_sort_runs) {
    const auto count = static_cast<float>(step_.count);
    float expected_run = count;
    unsigned top = 0;
    varying_ = 0;
    for (unsigned place = sizeof(Key); place-- > 0;) {
      if (commonest[place] != step_.count) {
        varying_ |= 1U << place;
        if (expected_run > longest_expected_run) {
          top |= 1U << place;
          expected_run *= static_cast<float>(commonest[place]) / count;
        }
      }
    }
    // Runs are sorted by the whole key, so every place must count.
    has_runs_left_ = may_sort_runs && (varying_ & ~job.places) == 0 && __popc(varying_ ^ top) >= 2;
    places_left_ = has_runs_left_ ? top : varying_ & job.places;
  }

  Step<Key, Value> step_;
  Arrays<Key, Value> output_;
  Arrays<Key, Value> spare_;
  unsigned varying_;
  unsigned places_left_;
  bool has_runs_left_;
};

}  // namespace peakline::detail::radix
