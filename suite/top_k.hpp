#pragma once

#include <cstddef>
#include <cstdint>

#include "sorting/keys.hpp"

namespace peakline::suite {

/// The `k` largest elements of each row, and their places in it.
template <class T>
struct TopK {
  std::size_t rows;
  std::size_t length;  ///< of one row
  std::size_t k;
  bool sorted;
  Distribution distribution;
  Keys<T> key_at;
  Span<const T> input;
  Span<T> values;
  Span<std::uint64_t> indices;
  /// Set by a call that promises nothing about ties. Otherwise they must go to the lowest index.
  bool breaks_ties_freely = false;

  explicit TopK(Case& setup);
  TopK(const TopK&) = delete;
  TopK& operator=(const TopK&) = delete;

  [[nodiscard]] Work work() const;
  [[nodiscard]] Mismatch check(Stream& stream) const;
};

}  // namespace peakline::suite
