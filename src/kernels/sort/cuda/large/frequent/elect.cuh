#pragma once

#include "kernels/sort/cuda/large/draws.hpp"
#include "kernels/sort/cuda/large/frequent/table.cuh"

namespace peakline::detail::radix::large {

inline constexpr unsigned draws_a_thread = 8;
inline constexpr unsigned ballots_a_slot = 8;

/// Of the keys that share a slot, the one drawn most often wins it. `ballots` start as zeros.
template <class Key>
__global__ void __launch_bounds__(frequent_threads)
    elect_frequent_keys(const __grid_constant__ Job<Key, NoValue> job, FrequentTable<Key> table,
                        // NOLINTNEXTLINE(readability-non-const-parameter): atomics write it
                        unsigned* ballots, const Route<Key>* route) {
  using Table = FrequentTable<Key>;
  using Winner = Plain<Key>;
  constexpr unsigned draws = frequent_threads * draws_a_thread;
  constexpr unsigned neighbours = 8;  // which cost no more to read than one
  __shared__ unsigned times_drawn[draws];
  follow_last_kernel();
  if (route->way != Way::frequent_keys) {
    return;
  }
  Key hashes[draws_a_thread];
#pragma unroll
  for (unsigned i = 0; i < draws_a_thread; ++i) {
    const unsigned draw = blockIdx.x * draws + position_of<draws_a_thread>(i);
    const unsigned group =
        choose_by(~(draw / neighbours), static_cast<unsigned>(job.count / neighbours));
    hashes[i] = Table::hash_of(job.input.keys[group * neighbours + draw % neighbours]);
    times_drawn[position_of<draws_a_thread>(i)] = 0;
  }
  __syncthreads();
  // A key votes each time that its count in the block doubles, or a common one's votes would queue.
  unsigned votes[draws_a_thread];
#pragma unroll
  for (unsigned i = 0; i < draws_a_thread; ++i) {
    const unsigned times = atomicAdd(&times_drawn[choose_by(hashes[i], draws)], 1U) + 1;
    const unsigned own = (times + 1) / 2;
    unsigned* ballot = &ballots[Table::cell_of(hashes[i], ballots_a_slot * table.slots)];
    // The limit keeps a rare key from claiming the votes of a common one that shares its ballot.
    votes[i] = __popc(times) == 1 ? min(atomicAdd(ballot, own) + own, 2 * times * gridDim.x) : 0;
  }
#pragma unroll
  for (unsigned i = 0; i < draws_a_thread; ++i) {
    if (votes[i] != 0) {
      const Winner capped = min(votes[i], (1U << Table::count_bits) - 1);
      atomicMax(reinterpret_cast<Winner*>(&table.winners[Table::cell_of(hashes[i], table.slots)]),
                capped << Table::tag_bits | (hashes[i] & Table::tag_mask));
    }
  }
}

}  // namespace peakline::detail::radix::large
