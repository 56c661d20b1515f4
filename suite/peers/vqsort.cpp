#include <hwy/contrib/sort/vqsort.h>
#include <hwy/highway.h>

#include "peers/peer.hpp"
#include "sort.hpp"

// It runs on one thread, and has no stable sort to set beside `sort_pairs`.
void peakline_register(peakline::Registry& registry) {
  namespace suite = peakline::suite;
  const auto vqsort = suite::peer("vqsort", peakline::Backend::cpu,
                                  "Highway " + suite::dotted(HWY_MAJOR, HWY_MINOR, HWY_PATCH));
  registry.prepare<suite::Sort>(vqsort, suite::KeyTypes{}, [](auto& job, peakline::Case&) {
    return [&job, sorter = hwy::Sorter()](peakline::Stream&) {
      sorter(job.keys.data(), job.keys.size(), hwy::SortAscending());
    };
  });
}
