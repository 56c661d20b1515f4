#pragma once

#include <algorithm>
#include <cstddef>

#include "peers/std/algorithms.hpp"
#include "sort.hpp"

namespace peakline::suite {

#ifdef PEAKLINE_FEW_PEER_TYPES
using StandardKeyTypes = Types<std::uint32_t, float>;
#else
using StandardKeyTypes = KeyTypes;
#endif

/// The standard library cannot sort two arrays as one, so they are zipped, sorted and unzipped.
template <class T, class Value, class... Policy>
std::function<void(Stream&)> prepare_standard_pairs(Span<T> keys, Span<Value> values, Case& setup,
                                                    const Policy&... policy) {
  struct Pair {
    T key;
    Value value;
  };
  Pair* first = setup.scratch<Pair>(keys.size()).data();
  return [=, last = first + keys.size(), key = keys.data(), value = values.data()](Stream&) {
    std::for_each(policy..., first, last,
                  [&](Pair& pair) { pair = {key[&pair - first], value[&pair - first]}; });
    std::stable_sort(policy..., first, last,
                     [](const Pair& a, const Pair& b) { return a.key < b.key; });
    std::for_each(policy..., first, last, [&](const Pair& pair) {
      key[&pair - first] = pair.key;
      value[&pair - first] = pair.value;
    });
  };
}

template <class... Policy>
void sort_with_standard_library(Registry& registry, const Implementation& library,
                                const Policy&... policy) {
  registry.implement<Sort>(library, StandardKeyTypes{}, [=](auto& job, Stream&) {
    std::sort(policy..., job.keys.data(), job.keys.data() + job.keys.size());
  });
  registry.prepare<SortPairs>(library, StandardKeyTypes{}, [=](auto& job, Case& setup) {
    return job.with_places([&](const auto& places) {
      return prepare_standard_pairs(job.keys, places.values, setup, policy...);
    });
  });
}

}  // namespace peakline::suite
