#pragma once

#include <cstdint>

#include "sorting/keys.hpp"

namespace peakline::suite {

/// Sorts `keys` in place, in ascending order.
template <class T>
struct Sort {
  Keys<T> key_at;
  Span<T> keys;
  /// Where the check looks: `keys`, unless the call points it at a second buffer of its own.
  Span<const T> sorted_keys;

  explicit Sort(Case& setup);
  Sort(const Sort&) = delete;
  Sort& operator=(const Sort&) = delete;

  [[nodiscard]] Work work() const;
  [[nodiscard]] Mismatch check(Stream& stream) const;

 private:
  std::uint64_t hash_;
};

/// Each key's value is its place in the input.
template <class Value>
struct Places {
  Span<Value> values;
  Span<const Value> sorted_values;  ///< as `sorted_keys`
};

/// The same, stably and with values. One of `narrow` and `wide` is empty.
template <class T>
struct SortPairs : Sort<T> {
  Places<std::uint32_t> narrow;
  Places<std::uint64_t> wide;

  explicit SortPairs(Case& setup);

  /// Calls `visit` with whichever has the values.
  template <class Visit>
  auto with_places(const Visit& visit) {
    return wide.values.empty() ? visit(narrow) : visit(wide);
  }

  [[nodiscard]] Work work() const;
  [[nodiscard]] Mismatch check(Stream& stream) const;
};

}  // namespace peakline::suite
