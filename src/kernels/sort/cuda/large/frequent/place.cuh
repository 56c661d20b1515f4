#pragma once

// Finds each frequent key's stretch of the output, once the rare keys are sorted. Groups of slots
// are put in order, and each key is then looked up in every group.

#include <peakline/cuda/block.cuh>
#include <utility>

#include "kernels/sort/cuda/large/frequent/table.cuh"

namespace peakline::detail::radix::large {

inline constexpr unsigned group_slots = 2 * frequent_threads;
inline constexpr unsigned placing_threads = 256;
inline constexpr unsigned lanes_a_slot = 4;

/// Some frequent keys, and how much of the output they fill.
struct alignas(8) Amount {
  unsigned keys;
  unsigned items;

  __device__ static Amount of_key(unsigned count) { return {min(count, 1U), count}; }

  __device__ Amount operator+(const Amount& other) const {
    return {keys + other.keys, items + other.items};
  }
};

template <class Key>
struct Tally {
  Key code;
  unsigned count;
  Amount earlier;  ///< in its group
};

/// The stretch of the output that a frequent key fills.
template <class Key>
struct Repeat {
  Key key;
  unsigned begin;
  unsigned end;
  unsigned earlier_repeated;  ///< how much of the output before it such stretches fill
};

/// How many of the first `count` indices are `is_before`, given that those come first.
template <class IsBefore>
__device__ unsigned count_leading(unsigned count, IsBefore is_before) {
  unsigned leading = 0;
  for (unsigned step = 1U << highest_bit(count | 1U); step != 0; step /= 2) {
    if (leading + step <= count && is_before(leading + step - 1)) {
      leading += step;
    }
  }
  return leading;
}

/// A block sorts a group, by a bitonic network.
template <class Key>
__global__ void __launch_bounds__(frequent_threads)
    order_frequent_keys(KeyCode<Key> code, FrequentTable<Key> table, Tally<Key>* tallies,
                        Route<Key>* route) {
  __shared__ Key codes[group_slots];
  __shared__ unsigned counts[group_slots];
  __shared__ cu::BlockScan<Amount, frequent_threads> block;
  follow_last_kernel();
  if (route->way != Way::frequent_keys) {
    return;
  }
  const unsigned first = blockIdx.x * group_slots;
  const unsigned own = 2 * threadIdx.x;
  for (const unsigned at : {own, own + 1}) {
    codes[at] = code.encode(table.key_in(first + at));
    counts[at] = table.counts[first + at];
  }
#pragma unroll 1
  for (unsigned run = 2; run <= group_slots; run *= 2) {
#pragma unroll 1
    for (unsigned distance = run / 2; distance != 0; distance /= 2) {
      __syncthreads();
      const unsigned low = own - (threadIdx.x & (distance - 1));
      const unsigned high = low ^ (distance == run / 2 ? run - 1 : distance);
      if (codes[high] < codes[low]) {
        std::swap(codes[low], codes[high]);
        std::swap(counts[low], counts[high]);
      }
    }
  }
  const Amount lower = Amount::of_key(counts[own]);
  const cu::Scanned<Amount> sums =
      block.scan(lower + Amount::of_key(counts[own + 1]), cu::Sum<Amount>{}, {});
  tallies[first + own] = {codes[own], counts[own], sums.exclusive};
  tallies[first + own + 1] = {codes[own + 1], counts[own + 1], sums.exclusive + lower};
  if (threadIdx.x == 0) {
    atomicAdd(&route->frequent_keys, sums.total.keys);
  }
}

template <class Key>
__device__ Amount amount_before(Key code, const Tally<Key>* group) {
#pragma unroll
  for (unsigned step = group_slots / 2; step != 0; step /= 2) {
    group += group[step - 1].code < code ? step : 0;
  }
  const Tally<Key> found = *group;
  return found.earlier + Amount::of_key(found.code < code ? found.count : 0);
}

/// A slot's lanes share the groups. `repeats` come out in order.
template <class Key>
__global__ void __launch_bounds__(placing_threads)
    place_frequent_keys(KeyCode<Key> code, const Tally<Key>* tallies, const Key* rare_keys,
                        Repeat<Key>* repeats, const Route<Key>* route) {
  follow_last_kernel();
  if (route->way != Way::frequent_keys) {
    return;
  }
  const unsigned slots = gridDim.x * placing_threads / lanes_a_slot;
  const unsigned lane = threadIdx.x % lanes_a_slot;
  const Tally<Key> own = tallies[(blockIdx.x * placing_threads + threadIdx.x) / lanes_a_slot];
  Amount earlier{};
#pragma unroll 1
  for (unsigned first = lane * group_slots; first < slots && own.count != 0;
       first += lanes_a_slot * group_slots) {
    earlier = earlier + amount_before(own.code, tallies + first);
  }
#pragma unroll
  for (unsigned other = 1; other < lanes_a_slot; other *= 2) {
    earlier = earlier + cu::shuffle(earlier, lane_index() ^ other);
  }
  if (lane != 0 || own.count == 0) {
    return;
  }
  const unsigned begin = earlier.items + count_leading(route->rare_keys, [&](unsigned i) {
                           return code.encode(rare_keys[i]) < own.code;
                         });
  repeats[earlier.keys] = {code.decode(own.code), begin, begin + own.count, earlier.items};
}

}  // namespace peakline::detail::radix::large
