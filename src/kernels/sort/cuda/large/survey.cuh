#pragma once

// Chooses a large sort's way from two samples: the first finds the range of the keys, and the
// second how evenly they fill it and how often they repeat the first's. A wrong choice costs time
// only.

#include <cmath>
#include <peakline/cuda/block.cuh>

#include "kernels/sort/cuda/job.cuh"
#include "kernels/sort/cuda/large/draws.hpp"
#include "kernels/sort/cuda/large/queue.cuh"
#include "runtime/cuda/scratch_layout.hpp"

namespace peakline::detail::radix::large {

inline constexpr unsigned survey_threads = 512;

struct Findings {
  static constexpr unsigned cells = 32;

  Count least_inverted;
  Count greatest;
  unsigned in_cell[cells];  ///< equal parts of the range
  Count zone_collisions;    ///< pairs of draws in one zone, which is about as wide as a bucket
  unsigned bin_collisions;  ///< the same, of as many bins as keys
  unsigned repeats;
  unsigned blocks_done;
};

/// What it points to starts as zeros.
template <class Key>
struct Survey {
  unsigned draws;       ///< in each sample; a multiple of `survey_threads`
  unsigned first_ways;  ///< of the buckets' first cut; 0 if they cannot serve
  unsigned key_slots;   ///< 0 if the frequent keys' way cannot serve
  unsigned zones;
  Key* keys_seen;       ///< a hash table
  unsigned* bins_seen;  ///< a hash table, with two slots for each draw
  unsigned* in_zone;
  Findings* findings;
};

template <class Key, class Value>
__device__ Key draw_code(const Job<Key, Value>& job, unsigned draw) {
  return job.code.encode(job.input.keys[surveyed_position(draw, static_cast<unsigned>(job.count))]);
}

/// Whether no lower lane has this value. Only such a lane goes to memory, or equal ones would
/// queue.
template <class T>
__device__ bool is_first_in_warp(T value) {
  return lowest_bit(__match_any_sync(all_lanes, value)) == lane_index();
}

template <class Key, class Value>
__global__ void __launch_bounds__(survey_threads)
    explore_keys(const __grid_constant__ Job<Key, Value> job, Survey<Key> survey) {
  __shared__ cu::BlockReduce<Count, survey_threads> for_least;
  __shared__ cu::BlockReduce<Count, survey_threads> for_greatest;
  follow_last_kernel();
  const Key code = draw_code(job, blockIdx.x * survey_threads + threadIdx.x);
  if (survey.key_slots != 0 && is_first_in_warp(code)) {
    // Any key may win its slot, and a frequent one has the most tries.
    static_cast<volatile Key*>(survey.keys_seen)[choose_by(code, survey.key_slots)] = code;
  }
  const Count least_inverted = for_least.reduce(~Count{code}, cu::Max<Count>{});
  const Count greatest = for_greatest.reduce(code, cu::Max<Count>{});
  if (threadIdx.x == 0) {
    atomicMax(&survey.findings->least_inverted, least_inverted);
    atomicMax(&survey.findings->greatest, greatest);
  }
}

/// The first sample's range, widened by 16 of its mean gaps to hold the keys that it missed.
template <class Key>
__device__ Ruler<Key> ruler_for(const Survey<Key>& survey) {
  const auto least = static_cast<Key>(~survey.findings->least_inverted);
  const auto greatest = static_cast<Key>(survey.findings->greatest);
  const Key margin = (greatest - least) / (survey.draws / 16);
  return Ruler<Key>::over(least - min(least, margin), greatest + min(~greatest, margin),
                          survey.first_ways);
}

/// Tests three scales: the first cut's parts, the buckets, and their bins.
template <class Key, class Value>
__device__ bool are_spread_evenly(const Job<Key, Value>& job, const Survey<Key>& survey,
                                  const Ruler<Key>& ruler, unsigned fullest_cell) {
  // Equal keys share a bin, where pairs must still be put in order.
  constexpr float most_repeats = has_values<Value> ? 2 : 16;
  constexpr float most_crowding = 3;
  const auto is_plausible = [](auto found, float even, float spare_room) {
    constexpr float deviations = 4.5F;
    return static_cast<float>(found) <= spare_room * even + deviations * sqrtf(even);
  };
  const auto count = static_cast<float>(job.count);
  const auto draws = static_cast<float>(survey.draws);
  const float codes = static_cast<float>(ruler.high - ruler.low) + 1;
  const float pairs = draws * draws / 2;
  // Two draws meet in a bin by taking the same key, or two keys of that bin.
  const float even_in_bins = pairs * (1 / count + 1 / min(count, codes));
  const Findings& findings = *survey.findings;
  return count <= most_repeats * codes &&
         is_plausible(fullest_cell, draws / Findings::cells, 1.04F) &&
         is_plausible(__ldcg(&findings.zone_collisions), pairs / static_cast<float>(survey.zones),
                      1.005F) &&
         static_cast<float>(__ldcg(&findings.bin_collisions)) <= most_crowding * even_in_bins;
}

/// One warp calls it, when the findings are complete.
template <class Key, class Value>
__device__ Way choose_way(const Job<Key, Value>& job, const Survey<Key>& survey,
                          const Ruler<Key>& ruler) {
  constexpr unsigned least_repeated_percent =
      sizeof(Key) == 4 ? 50 : 40;  // which pays for the extra read and write
  const unsigned fullest_cell =
      cu::warp_reduce(__ldcg(&survey.findings->in_cell[lane_index()]), cu::Max<unsigned>{});
  if (survey.first_ways != 0 && are_spread_evenly(job, survey, ruler, fullest_cell)) {
    return Way::buckets;
  }
  const bool is_one_key = ruler.low == ruler.high;  // which the digits settle in one read
  const bool repeat =
      100 * __ldcg(&survey.findings->repeats) >= least_repeated_percent * survey.draws;
  return repeat && !is_one_key ? Way::frequent_keys : Way::digits;
}

/// Returns how many earlier draws fell in this thread's zone.
__device__ inline unsigned enter_zone(unsigned* in_zone, unsigned zone) {
  const unsigned peers = __match_any_sync(all_lanes, zone);
  const unsigned lower = __popc(peers & ((1U << lane_index()) - 1));
  const unsigned earlier = lower == 0 ? atomicAdd(&in_zone[zone], __popc(peers)) : 0;
  return cu::shuffle(earlier, lowest_bit(peers)) + lower;
}

/// The last block to finish writes the route.
template <class Key, class Value>
__global__ void __launch_bounds__(survey_threads)
    choose_route(const __grid_constant__ Job<Key, Value> job, Survey<Key> survey,
                 Route<Key>* route) {
  static_assert(Findings::cells == warp_size);
  __shared__ unsigned in_cell[Findings::cells];
  __shared__ cu::BlockReduce<unsigned, survey_threads> block;
  follow_last_kernel();
  Findings& findings = *survey.findings;
  if (warp_index() == 0) {
    in_cell[lane_index()] = 0;
  }
  const Key code = draw_code(job, survey.draws + blockIdx.x * survey_threads + threadIdx.x);
  const Ruler<Key> ruler = ruler_for(survey);
  const unsigned fraction = ruler.fraction_of(code);
  const unsigned bin = __umulhi(fraction, static_cast<unsigned>(job.count)) + 1;
  const bool is_repeat =
      survey.key_slots != 0 && survey.keys_seen[choose_by(code, survey.key_slots)] == code;
  const bool collides = !is_first_in_warp(bin) ||
                        atomicExch(&survey.bins_seen[choose_by(bin, 2 * survey.draws)], bin) == bin;
  const unsigned met = enter_zone(survey.in_zone, __umulhi(fraction, survey.zones));

  const int repeats = __syncthreads_count(is_repeat ? 1 : 0);
  atomicAdd(&in_cell[__umulhi(fraction, Findings::cells)], 1U);
  const int bin_collisions = __syncthreads_count(collides ? 1 : 0);
  const unsigned zone_collisions = block.reduce(met, cu::Sum<unsigned>{});
  if (warp_index() != 0) {
    return;
  }

  atomicAdd(&findings.in_cell[lane_index()], in_cell[lane_index()]);
  if (lane_index() == 0) {
    atomicAdd(&findings.repeats, static_cast<unsigned>(repeats));
    atomicAdd(&findings.bin_collisions, static_cast<unsigned>(bin_collisions));
    atomicAdd(&findings.zone_collisions, Count{zone_collisions});
  }
  __threadfence();
  __syncwarp();
  if (cu::shuffle(lane_index() == 0 ? atomicAdd(&findings.blocks_done, 1U) : 0, 0) ==
      gridDim.x - 1) {
    __threadfence();
    const Way way = choose_way(job, survey, ruler);
    if (lane_index() == 0) {
      route->way = way;
      route->ruler = ruler;
    }
  }
}

template <class Key, class Value>
class SurveyPlan {
 public:
  /// Reserves memory that must start as zeros.
  SurveyPlan(std::size_t count, unsigned first_ways, unsigned key_slots, ScratchLayout& zeroed) {
    // Enough that about 15 pairs of evenly spread keys meet in a bin.
    const auto draws = static_cast<std::size_t>(4 * std::sqrt(count));
    constexpr std::size_t keys_a_zone = 4096;
    survey_.draws = static_cast<unsigned>(round_up(draws, survey_threads));
    survey_.first_ways = first_ways;
    survey_.key_slots = key_slots;
    survey_.zones = static_cast<unsigned>(divide_up(count, keys_a_zone));
    keys_seen_ = zeroed.add<Key>(key_slots);
    bins_seen_ = zeroed.add<unsigned>(std::size_t{2} * survey_.draws);
    in_zone_ = zeroed.add<unsigned>(survey_.zones);
    findings_ = zeroed.add<Findings>(1);
  }

  void queue_survey(CudaStream& stream, const Job<Key, Value>& job, const StreamMemory& scratch,
                    Route<Key>* route) {
    survey_.keys_seen = keys_seen_.in(scratch);
    survey_.bins_seen = bins_seen_.in(scratch);
    survey_.in_zone = in_zone_.in(scratch);
    survey_.findings = findings_.in(scratch);
    const CudaGrid grid{survey_.draws / survey_threads, survey_threads};
    queue(stream, explore_keys<Key, Value>, grid, job, survey_);
    queue(stream, choose_route<Key, Value>, grid, job, survey_, route);
  }

 private:
  Survey<Key> survey_{};
  ScratchLayout::Array<Key> keys_seen_{};
  ScratchLayout::Array<unsigned> bins_seen_{};
  ScratchLayout::Array<unsigned> in_zone_{};
  ScratchLayout::Array<Findings> findings_{};
};

}  // namespace peakline::detail::radix::large
