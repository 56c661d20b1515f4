#pragma once

// The serial definitions that every back end is tested against. They compare values, and know
// nothing of the key codes.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <peakline/sort.hpp>
#include <type_traits>
#include <utility>
#include <vector>

#include <peakline/detail/operators.hpp>

namespace peakline::detail {

/// The order of pairs and of top-k: -0 equals +0, and NaNs are equal and largest.
template <class Key>
[[nodiscard]] bool ranks_below(Key a, Key b) {
  return a < b || (is_nan(b) && !is_nan(a));
}

/// The order of keys alone, which leaves no ties. No caller is promised the order among NaNs, but
/// every back end gives this one: the positive by rising payload, then the negative by falling.
template <class Key>
[[nodiscard]] bool sorts_below(Key a, Key b) {
  if constexpr (std::is_floating_point_v<Key>) {
    if (is_nan(a) && is_nan(b)) {
      using Bits = std::conditional_t<sizeof(Key) == 4, std::uint32_t, std::uint64_t>;
      const auto first = std::bit_cast<Bits>(a);
      const auto second = std::bit_cast<Bits>(b);
      return std::signbit(a) && std::signbit(b) ? first > second : first < second;
    }
    if (a == b) {
      return std::signbit(a) && !std::signbit(b);
    }
  }
  return ranks_below(a, b);
}

template <class Key>
[[nodiscard]] std::vector<Key> reference_sort(std::vector<Key> keys, Order order) {
  std::sort(keys.begin(), keys.end(), [](Key a, Key b) { return sorts_below(a, b); });
  if (order == Order::descending) {
    std::reverse(keys.begin(), keys.end());
  }
  return keys;
}

/// For each place of `sort_pairs`' output, the place in the input that fills it.
template <class Key>
[[nodiscard]] std::vector<std::uint64_t> reference_places(const Key* keys, std::size_t count,
                                                          Order order) {
  using Entry = std::pair<Key, std::uint64_t>;
  std::vector<Entry> entries(count);
  for (std::size_t i = 0; i < count; ++i) {
    entries[i] = {keys[i], i};
  }
  std::stable_sort(entries.begin(), entries.end(), [order](const Entry& a, const Entry& b) {
    return order == Order::ascending ? ranks_below(a.first, b.first)
                                     : ranks_below(b.first, a.first);
  });
  std::vector<std::uint64_t> places(count);
  std::ranges::transform(entries, places.begin(), &Entry::second);
  return places;
}

}  // namespace peakline::detail
