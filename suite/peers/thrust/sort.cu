#include <thrust/sort.h>

#include "peers/thrust/policy.cuh"
#include "sort.hpp"

// Thrust's sorts call CUB's, so one type shows what the wrapping costs.
void peakline_register(peakline::Registry& registry) {
  namespace suite = peakline::suite;
  using Key = std::uint32_t;
  registry.prepare<suite::Sort<Key>>(suite::thrust_peer(), [](auto& job, peakline::Case& setup) {
    return [&job, allocator = suite::KeepingAllocator(setup)](peakline::Stream& stream) mutable {
      thrust::sort(allocator.policy(stream), job.keys.data(), job.keys.data() + job.keys.size());
    };
  });
#ifndef PEAKLINE_FEW_PEER_TYPES
  registry.prepare<suite::SortPairs<Key>>(suite::thrust_peer(), [](auto& job,
                                                                   peakline::Case& setup) {
    if (job.narrow.values.empty()) {
      throw peakline::Unsupported("Thrust's sort is built for 32-bit values");
    }
    return [&job, allocator = suite::KeepingAllocator(setup)](peakline::Stream& stream) mutable {
      thrust::stable_sort_by_key(allocator.policy(stream), job.keys.data(),
                                 job.keys.data() + job.keys.size(), job.narrow.values.data());
    };
  });
#endif
}
