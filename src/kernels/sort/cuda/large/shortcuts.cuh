#pragma once

// The host's side of the ways round the digit passes.

#include <algorithm>
#include <optional>

#include "kernels/sort/cuda/large/buckets/plan.cuh"
#include "kernels/sort/cuda/large/frequent/plan.cuh"
#include "kernels/sort/cuda/large/survey.cuh"

namespace peakline::detail::radix::large {

/// The survey and the idle launches cost about 30 µs, which a smaller sort does not win back.
/// Floats have only the frequent keys' way, and pairs' buckets start half full.
template <class Key, class Value>
bool is_worth_surveying(const Job<Key, Value>& job) {
  return has_values<Value> || job.code.is_float() ? job.count >= 1U << 25U
                                                  : job.count * sizeof(Key) >= 64U << 20U;
}

/// Queues a survey and every way that it may choose, round the digit passes. It does nothing for a
/// sort that has no other way.
template <class Key, class Value>
class Shortcuts {
 public:
  /// Reserves memory that must start as zeros, the route first.
  Shortcuts(CudaStream& stream, const Job<Key, Value>& job, bool is_wanted, ScratchLayout& zeroed)
      : stream_(stream), job_(job) {
    // Positions have 31 bits, with room to look past the end.
    constexpr std::size_t most_items = 2'000'000'000;
    if constexpr (has_buckets<Key, Value>) {
      if (!is_wanted || job.count > most_items || job.places != all_places<Key>) {
        return;
      }
      route_ = zeroed.add<Route<Key>>(1);
      buckets_ = {stream.traits(), job, zeroed};
      if constexpr (!has_values<Value>) {
        frequent_ = {stream.traits(), job, zeroed};
      }
      if (buckets_.first_ways() != 0 || frequent_.slots() != 0) {
        survey_.emplace(job.count, buckets_.first_ways(), frequent_.slots(), zeroed);
      }
    }
  }

  /// The size of `layout` with the ways' indexes, which the digit passes may overwrite.
  [[nodiscard]] std::size_t bytes_with_index(ScratchLayout layout) {
    ScratchLayout other = layout;  // NOLINT(misc-const-correctness): some types have no index
    if constexpr (has_buckets<Key, Value>) {
      buckets_.reserve_index(layout);
      frequent_.reserve_index(other);
    }
    return std::max(layout.bytes(), other.bytes());
  }

  /// Returns the route, if there is one.
  const Route<Key>* queue_before_digits(const StreamMemory& scratch, Arrays<Key, Value> spare) {
    if (!survey_) {
      return nullptr;
    }
    Route<Key>* route = route_.in(scratch);
    if constexpr (has_buckets<Key, Value>) {
      survey_->queue_survey(stream_, job_, scratch, route);
      buckets_.queue_before_digits(stream_, job_, scratch, spare, route);
    }
    if constexpr (!has_values<Value>) {
      frequent_.queue_before_digits(stream_, job_, scratch, spare.keys, route);
    }
    return route;
  }

  void queue_after_digits(const StreamMemory& scratch, Arrays<Key, Value> spare) const {
    if constexpr (has_buckets<Key, Value>) {
      buckets_.queue_after_digits(stream_, job_, spare, route_.in(scratch));
    }
    if constexpr (!has_values<Value>) {
      frequent_.queue_after_digits(stream_, job_, scratch, spare.keys, route_.in(scratch));
    }
  }

 private:
  CudaStream& stream_;
  Job<Key, Value> job_;
  ScratchLayout::Array<Route<Key>> route_{};
  std::conditional_t<has_buckets<Key, Value>, BucketPlan<Key, Value>, NoValue> buckets_;
  FrequentPlan<Key> frequent_;
  std::optional<SurveyPlan<Key, Value>> survey_;
};

}  // namespace peakline::detail::radix::large
