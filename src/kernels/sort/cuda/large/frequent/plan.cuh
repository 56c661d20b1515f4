#pragma once

// The host's side of the frequent keys' way.

#include <algorithm>

#include "kernels/sort/cuda/large/frequent/count.cuh"
#include "kernels/sort/cuda/large/frequent/elect.cuh"
#include "kernels/sort/cuda/large/frequent/merge.cuh"
#include "runtime/cuda/scratch_layout.hpp"

namespace peakline::detail::radix::large {

template <class Key>
class FrequentPlan {
 public:
  FrequentPlan() = default;

  /// Reserves memory that must start as zeros. The plan is empty where no table fits.
  FrequentPlan(const CudaTraits& gpu, const Job<Key, NoValue>& job, ScratchLayout& zeroed) {
    constexpr std::size_t keys_a_slot = 4096;  // or the table would cost more than it saves
    constexpr std::size_t most_slots =
        (160U << 10U) / sizeof(Key);  // more would starve the L1 cache
    auto slots = static_cast<unsigned>(std::clamp<std::size_t>(
        job.count / keys_a_slot / group_slots * group_slots, Table::fewest_slots, most_slots));
    while (slots >= Table::fewest_slots && counting_bytes<Key>(slots) > gpu.shared_bytes) {
      slots -= group_slots;
    }
    if (slots >= Table::fewest_slots) {
      slots_ = slots;
      ballots_ = zeroed.add<unsigned>(std::size_t{ballots_a_slot} * slots);
      winners_ = zeroed.add<Key>(slots);
      counts_ = zeroed.add<unsigned>(slots);
    }
  }

  [[nodiscard]] unsigned slots() const { return slots_; }

  /// Reserves memory that the digit passes may use meanwhile.
  void reserve_index(ScratchLayout& layout) {
    tallies_ = layout.add<Tally<Key>>(slots_);
    repeats_ = layout.add<Repeat<Key>>(slots_);
  }

  void queue_before_digits(CudaStream& stream, const Job<Key, NoValue>& job,
                           const StreamMemory& scratch, Key* rare_keys, Route<Key>* route) const {
    if (slots_ == 0) {
      return;
    }
    constexpr unsigned draws_a_slot = 22;
    queue(stream, elect_frequent_keys<Key>,
          {slots_ * draws_a_slot / (frequent_threads * draws_a_thread), frequent_threads}, job,
          table_in(scratch), ballots_.in(scratch), route);
    queue(stream, count_frequent_keys<Key>,
          {stream.traits().multiprocessors, frequent_threads, counting_bytes<Key>(slots_)}, job,
          table_in(scratch), rare_keys, route);
  }

  void queue_after_digits(CudaStream& stream, const Job<Key, NoValue>& job,
                          const StreamMemory& scratch, const Key* rare_keys,
                          Route<Key>* route) const {
    if (slots_ == 0) {
      return;
    }
    queue(stream, order_frequent_keys<Key>, {slots_ / group_slots, frequent_threads}, job.code,
          table_in(scratch), tallies_.in(scratch), route);
    queue(stream, place_frequent_keys<Key>,
          {slots_ * lanes_a_slot / placing_threads, placing_threads}, job.code,
          tallies_.in(scratch), rare_keys, repeats_.in(scratch), route);
    queue(stream, merge_frequent_keys<Key>,
          {std::size_t{2} * stream.traits().multiprocessors, frequent_threads}, job,
          repeats_.in(scratch), rare_keys, route);
  }

 private:
  using Table = FrequentTable<Key>;

  [[nodiscard]] Table table_in(const StreamMemory& scratch) const {
    return {slots_, winners_.in(scratch), counts_.in(scratch)};
  }

  unsigned slots_ = 0;
  ScratchLayout::Array<unsigned> ballots_{};
  ScratchLayout::Array<Key> winners_{};
  ScratchLayout::Array<unsigned> counts_{};
  ScratchLayout::Array<Tally<Key>> tallies_{};
  ScratchLayout::Array<Repeat<Key>> repeats_{};
};

}  // namespace peakline::detail::radix::large
