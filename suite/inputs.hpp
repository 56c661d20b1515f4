#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <peakline/benchmark.hpp>

namespace peakline::suite {

using NumberTypes = Types<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, float, double>;

/// Random odd numbers of both signs, small enough that `T` holds any partial sum of `count` of them
/// exactly: their random walk would have to stray 13 standard deviations. Every order of addition
/// then gives the same result, so a float check needs no tolerance and one lost element fails it.
template <class T>
class ExactSummands {
 public:
  explicit ExactSummands(std::size_t count)
      : bits_(static_cast<unsigned>(
            std::max(1, std::min(std::numeric_limits<T>::digits, 62) - 3 -
                            static_cast<int>(std::bit_width(count - 1) + 1) / 2))) {}

  [[nodiscard]] std::int64_t operator()(std::size_t index) const {
    const std::uint64_t odd = random_bits(index) >> (63 - bits_) | 1U;
    return static_cast<std::int64_t>(odd - (std::uint64_t{1} << bits_));
  }

  [[nodiscard]] std::int64_t sum(std::size_t first, std::size_t last) const {
    std::int64_t total = 0;
    for (std::size_t index = first; index < last; ++index) {
      total += (*this)(index);
    }
    return total;
  }

 private:
  unsigned bits_;  ///< of the largest magnitude
};

/// Any value of an integer type; for floats, one of magnitude up to 2^63.
template <class T>
[[nodiscard]] T wide_random(std::size_t index) {
  return static_cast<T>(static_cast<std::int64_t>(random_bits(index)));
}

}  // namespace peakline::suite
