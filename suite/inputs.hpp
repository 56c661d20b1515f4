#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <mutex>
#include <optional>
#include <peakline/benchmark.hpp>
#include <string>

namespace peakline::suite {

using NumberTypes = Types<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, float, double>;
using NarrowTypes = Types<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t>;
using ElementTypes = Types<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, float, double,
                           std::int8_t, std::uint8_t, std::int16_t, std::uint16_t>;

/// Random odd numbers of both signs, small enough that `T` holds any partial sum of `count` of them
/// exactly: their random walk would have to stray 13 standard deviations. Every order of addition
/// then gives the same result, so a float check needs no tolerance and one lost element fails it.
/// Those of 8 and 16 bits span their type, and their sums wrap.
template <class T>
class ExactSummands {
 public:
  explicit ExactSummands(std::size_t count) : bits_(static_cast<unsigned>(bits_for(count))) {}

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
  static int bits_for(std::size_t count) {
    constexpr int digits = std::min(std::numeric_limits<T>::digits, 62);
    const int growth = 3 + static_cast<int>(std::bit_width(count - 1) + 1) / 2;
    return sizeof(T) < 4 ? digits : std::max(1, digits - growth);
  }

  unsigned bits_;  ///< of the largest magnitude
};

/// Any value of an integer type; for floats, one of magnitude up to 2^63.
template <class T>
[[nodiscard]] T wide_random(std::size_t index) {
  return static_cast<T>(static_cast<std::int64_t>(random_bits(index)));
}

/// Random values from the middle of the type's range, with one extreme planted at two places. A
/// narrow type would else meet its extremes within the first few elements.
template <class T>
struct PlantedExtreme {
  T extreme;
  std::size_t first_place;
  std::size_t second_place;

  PlantedExtreme(std::size_t count, ReduceOp op)
      : extreme(static_cast<T>(op == ReduceOp::min ? Limits::lowest() + 1 : Limits::max() - 1)),
        first_place(count / 2 + random_bits(count) % (count - count / 2)),
        second_place(first_place + random_bits(~count) % (count - first_place)) {}

  [[nodiscard]] T operator()(std::size_t index) const {
    constexpr T lift = std::is_signed_v<T> ? 0 : Limits::max() / 4;
    const bool is_planted = index == first_place || index == second_place;
    return is_planted ? extreme : static_cast<T>(wide_random<T>(index) / 2 + lift);
  }

 private:
  using Limits = std::numeric_limits<T>;
};

[[nodiscard]] inline ReduceOp op_named(const std::string& name) {
  if (name == "sum") {
    return ReduceOp::sum;
  }
  return name == "min" ? ReduceOp::min : ReduceOp::max;
}

/// A reduction's reference: plain loops over values made again from their indices.
template <class ValueAt, class Combine>
[[nodiscard]] auto fold(std::size_t count, const ValueAt& value_at, Combine combine) {
  auto total = value_at(0);
  std::mutex mutex;
  cpu::parallel_for(count - 1, [&](std::size_t first, std::size_t last) {
    auto share = value_at(last);
    for (std::size_t index = first + 1; index < last; ++index) {
      share = combine(share, value_at(index));
    }
    const std::scoped_lock lock(mutex);
    total = combine(total, share);
  });
  return total;
}

/// Checks a result of one element, which a library may have returned to the host.
template <class T>
[[nodiscard]] Mismatch check_result(Stream& stream, Span<T> output, const std::optional<T>& on_host,
                                    T expected) {
  if (on_host) {
    return *on_host == expected ? std::nullopt : mismatch_at(0, *on_host, expected);
  }
  return check_each(stream, output, [&](std::size_t) { return expected; });
}

}  // namespace peakline::suite
