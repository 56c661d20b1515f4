#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <peakline/heap.hpp>
#include <vector>

namespace peakline::detail {

/// The serial definition that every back end is tested against.
template <class T>
[[nodiscard]] std::uint64_t reference_heap_length(const std::vector<T>& values,
                                                  HeapPredicate predicate) {
  const T* first = values.data();
  const T* last = first + values.size();
  const T* end = predicate == HeapPredicate::less
                     ? std::is_heap_until(first, last)
                     : std::is_heap_until(first, last, std::greater<T>{});
  return static_cast<std::uint64_t>(end - first);
}

}  // namespace peakline::detail
