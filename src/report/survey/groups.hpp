#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <type_traits>
#include <vector>

namespace peakline::detail::report {

/// The items that have equal keys, with groups and items in the order in which they came.
template <class Item, class Key>
[[nodiscard]] std::vector<std::vector<Item>> group_by(const std::vector<Item>& items, Key key_of) {
  std::map<std::decay_t<std::invoke_result_t<Key, const Item&>>, std::size_t> places;
  std::vector<std::vector<Item>> groups;
  for (const Item& item : items) {
    const auto [place, is_new] = places.try_emplace(key_of(item), groups.size());
    if (is_new) {
      groups.emplace_back();
    }
    groups[place->second].push_back(item);
  }
  return groups;
}

template <class Item, class Key>
[[nodiscard]] bool differ_in(const std::vector<Item>& items, Key key_of) {
  return std::ranges::any_of(
      items, [&](const Item& item) { return key_of(item) != key_of(items.front()); });
}

}  // namespace peakline::detail::report
