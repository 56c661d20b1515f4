#include <numeric>
#include <ranges>

#include "peers/std/sorts.hpp"
#include "top_k.hpp"

namespace peakline::suite {
namespace {

/// Orders each row's indices. A heap is the faster for a small k, unless every element enters it.
template <class T>
void standard_top_k(TopK<T>& job, std::uint64_t* places) {
  job.breaks_ties_freely = true;
  const bool by_heap = job.k <= job.length / 128 && job.distribution != Distribution::sorted;
  for (std::size_t row = 0; row < job.rows; ++row) {
    const T* keys = job.input.data() + row * job.length;
    const auto is_larger = [keys](std::uint64_t a, std::uint64_t b) { return keys[a] > keys[b]; };
    std::uint64_t* best = job.indices.data() + row * job.k;
    if (by_heap) {
      const auto all = std::views::iota(std::uint64_t{0}, std::uint64_t{job.length});
      std::ranges::partial_sort_copy(all, std::span(best, job.k), is_larger);
    } else {
      std::iota(places, places + job.length, 0);
      std::nth_element(places, places + job.k - 1, places + job.length, is_larger);
      std::copy_n(places, job.k, best);
      if (job.sorted) {
        std::sort(best, best + job.k, is_larger);
      }
    }
    std::transform(best, best + job.k, job.values.data() + row * job.k,
                   [keys](std::uint64_t index) { return keys[index]; });
  }
}

}  // namespace

void register_standard_peer(Registry& registry) {
  const Implementation library = peer("std", Backend::cpu, standard_library_version());
  sort_with_standard_library(registry, library);
  registry.prepare<TopK>(library, StandardKeyTypes{}, [](auto& job, Case& setup) {
    return [&job, places = setup.scratch<std::uint64_t>(job.length).data()](Stream&) {
      standard_top_k(job, places);
    };
  });
}

}  // namespace peakline::suite
