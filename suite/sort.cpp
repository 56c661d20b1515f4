#include "sort.hpp"

#include <atomic>
#include <bit>
#include <map>
#include <mutex>
#include <peakline/sort.hpp>
#include <string>
#include <utility>

#include "suite.hpp"

namespace peakline::suite {
namespace {

/// Summed over an array, it hashes the keys whatever their order.
template <class T>
std::uint64_t hash_of_key(T key) {
  return random_bits(
      std::bit_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>(key));
}

template <class T>
std::uint64_t hash_of_keys(const Keys<T>& key_at, std::size_t count) {
  std::atomic<std::uint64_t> hash = 0;
  cpu::parallel_for(count, [&](std::size_t first, std::size_t last) {
    std::uint64_t sum = 0;
    for (std::size_t index = first; index < last; ++index) {
      sum += hash_of_key(key_at(index));
    }
    hash += sum;
  });
  return hash;
}

/// Every two neighbours must satisfy `in_order(view(a), view(b))`. Gives the sum of
/// `hash_of_key` in `hash`.
template <class T, class View, class InOrder>
Mismatch check_order(Stream& stream, Span<const T> output, const std::string& noun,
                     const View& view, const InOrder& in_order, std::uint64_t& hash) {
  const auto disorder = [&](std::size_t index) -> Mismatch {
    return noun + ' ' + std::to_string(index) + " is out of order";
  };
  std::mutex mutex;
  std::map<std::size_t, std::pair<T, T>> ends_of_ranges;
  Mismatch mismatch =
      check_ranges(stream, output, [&](std::size_t first, std::span<const T> range) -> Mismatch {
        auto before = view(range.front());
        std::uint64_t sum = hash_of_key(range.front());
        for (std::size_t i = 1; i < range.size(); ++i) {
          const auto here = view(range[i]);
          if (!in_order(std::exchange(before, here), here)) {
            return disorder(first + i);
          }
          sum += hash_of_key(range[i]);
        }
        const std::scoped_lock lock(mutex);
        hash += sum;
        ends_of_ranges[first] = {range.front(), range.back()};
        return std::nullopt;
      });
  const T* last = nullptr;
  for (const auto& [first, ends] : ends_of_ranges) {
    if (!mismatch && last != nullptr && !in_order(view(*last), view(ends.first))) {
      mismatch = disorder(first);
    }
    last = &ends.second;
  }
  return mismatch;
}

/// Only the stable order has n places under n whose (key, place) rises strictly.
template <class T, class Value>
Mismatch check_places(Stream& stream, const Places<Value>& places, const Keys<T>& key_at) {
  using Entry = std::pair<T, Value>;
  const std::size_t count = places.sorted_values.size();
  std::uint64_t unused = 0;
  return check_order(
      stream, places.sorted_values, "value",
      [&](Value place) { return Entry(key_at(place), place); },
      [&](const Entry& a, const Entry& b) { return a < b && a.second < count && b.second < count; },
      unused);
}

/// Memory that holds `value_at(index)` again before every call.
template <class T, class ValueAt>
Span<T> restored(Case& setup, const ValueAt& value_at, Span<const T>& result) {
  const Span<const T> original = setup.input<T>(setup.size("elements"), value_at);
  const Span<T> working = setup.scratch<T>(original.size());
  setup.restore_with([=, &result](Stream& stream) {
    copy(stream, original, working);
    result = working;
  });
  return working;
}

}  // namespace

template <class T>
Sort<T>::Sort(Case& setup) : key_at(distribution_of(setup), setup.size("elements")) {
  keys = restored(setup, key_at, sorted_keys);
  hash_ = hash_of_keys(key_at, keys.size());
}

template <class T>
Work Sort<T>::work() const {
  const auto bytes = static_cast<double>(keys.size_bytes());
  return {.amount = static_cast<double>(keys.size()), .bytes_read = bytes, .bytes_written = bytes};
}

template <class T>
Mismatch Sort<T>::check(Stream& stream) const {
  std::uint64_t hash = 0;
  if (Mismatch disorder =
          check_order(stream, sorted_keys, "key", std::identity{}, std::less_equal<T>{}, hash)) {
    return disorder;
  }
  return hash == hash_ ? Mismatch{} : "the keys are in order, but are not those of the input";
}

template <class T>
SortPairs<T>::SortPairs(Case& setup) : Sort<T>(setup) {
  if (setup.size("value_bits") == 64) {
    wide.values = restored(setup, std::identity{}, wide.sorted_values);
  } else if (this->keys.size() <= std::size_t{1} << 32U) {
    narrow.values = restored(setup, std::identity{}, narrow.sorted_values);
  } else {
    throw Unsupported("32-bit values cannot number more than 2^32 keys; use value_bits=64");
  }
}

template <class T>
Work SortPairs<T>::work() const {
  Work work = Sort<T>::work();
  work.bytes_read += static_cast<double>(narrow.values.size_bytes() + wide.values.size_bytes());
  work.bytes_written = work.bytes_read;
  return work;
}

template <class T>
Mismatch SortPairs<T>::check(Stream& stream) const {
  if (Mismatch mismatch = Sort<T>::check(stream)) {
    return mismatch;
  }
  return wide.values.empty() ? check_places(stream, narrow, this->key_at)
                             : check_places(stream, wide, this->key_at);
}

void register_sort(Registry& registry) {
  registry.benchmark<Sort>("sort", KeyTypes{})
      .summary("Keys put in ascending order, in place")
      .counts("a key")
      .tunes_library("elements", built_backends())
      .axis(keys_axis())
      .axis(input_axis());
  registry.benchmark<SortPairs>("sort_pairs", KeyTypes{})
      .summary("Keys and their values put in the keys' order, stably and in place")
      .counts("a key")
      .tunes_library("elements", built_backends())
      .axis(keys_axis())
      .axis(input_axis())
      .axis(Axis::choices("value_bits", {32, 64}));
  for (const Backend backend : built_backends()) {
    registry.implement<Sort>(ours(backend), KeyTypes{},
                             [](auto& job, Stream& stream) { sort(stream, job.keys); });
    registry.implement<SortPairs>(ours(backend), KeyTypes{}, [](auto& job, Stream& stream) {
      job.with_places([&](const auto& places) { sort_pairs(stream, job.keys, places.values); });
    });
  }
}

}  // namespace peakline::suite
