// Sorts and selections that are wrong by one element, which the benchmarks' checks must notice.

#include <algorithm>
#include <peakline/sort.hpp>
#include <peakline/top_k.hpp>

#include "sort.hpp"
#include "top_k.hpp"

namespace {

using peakline::Stream;
using Key = std::uint32_t;

peakline::Implementation faulty(const char* name) {
  return {.name = name, .backend = peakline::Backend::cpu, .role = peakline::Role::peer};
}

}  // namespace

void peakline_register(peakline::Registry& registry) {
  namespace suite = peakline::suite;
  // In the middle, where two threads' shares of the check meet.
  registry.implement<suite::Sort<Key>>(faulty("rotates"), [](auto& job, Stream& stream) {
    peakline::sort(stream, job.keys);
    Key* keys = job.keys.data();
    std::rotate(keys, keys + job.keys.size() / 2, keys + job.keys.size());
  });
  registry.implement<suite::Sort<Key>>(faulty("loses_a_key"), [](auto& job, Stream& stream) {
    peakline::sort(stream, job.keys);
    job.keys.data()[0] = 0;
  });
  registry.implement<suite::SortPairs<Key>>(faulty("is_unstable"), [](auto& job, Stream& stream) {
    peakline::sort_pairs(stream, job.keys, job.narrow.values);
    std::swap(job.narrow.values.data()[0], job.narrow.values.data()[1]);
  });
  const auto spoils_top_k = [&](const char* name, void (*spoil)(const suite::TopK<Key>&)) {
    registry.implement<suite::TopK<Key>>(faulty(name), [=](auto& job, Stream& stream) {
      peakline::top_k(stream, job.input, job.k, job.values, job.indices, {.sorted = true});
      spoil(job);
    });
  };
  spoils_top_k("repeats_an_index",
               [](const suite::TopK<Key>& job) { job.indices.data()[1] = job.indices.data()[0]; });
  spoils_top_k("takes_a_late_tie", [](const suite::TopK<Key>& job) {
    std::size_t last = job.length - 1;
    while (job.input.data()[last] != job.values.data()[job.k - 1]) {
      --last;
    }
    job.indices.data()[job.k - 1] = last;
  });
}
