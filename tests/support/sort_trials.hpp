#pragma once

// One call of sort, sort_pairs or top_k, between guard bytes, compared with the serial reference.

#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <peakline/stream.hpp>
#include <vector>

#include "kernels/sort/sort.hpp"
#include "kernels/top_k/top_k.hpp"

namespace peakline::test {

/// The benchmarks' distributions, in their order, and then harder ones.
enum class KeyPattern : std::uint8_t {
  uniform,
  low_entropy,
  few_unique,
  sorted,
  reversed,
  equal,
  normal,
  any_bits,       ///< floats include NaNs and subnormals
  extremes,       ///< as floats: zeros, infinities and NaNs of both signs, and their neighbours
  one_heavy,      ///< nine keys in ten are the same
  narrow,         ///< only the last 10 bits vary, but for one key in 5,000
  any_magnitude,  ///< the count of leading zeros is uniform, so every digit is skewed
  periodic,       ///< every 64th key is far from the rest, which misleads a regular sample
  clusters,       ///< 300 values in the high half, which look uniform digit by digit
};
inline constexpr std::size_t key_patterns = 14;

inline constexpr std::array key_types{detail::ElementType::u32, detail::ElementType::f64,
                                      detail::ElementType::f32, detail::ElementType::i64,
                                      detail::ElementType::i32, detail::ElementType::u64};

struct SortTrial {
  std::size_t count = 0;  ///< for top-k, of one row
  detail::ElementType type = detail::ElementType::u32;
  KeyPattern pattern = KeyPattern::any_bits;
  Order order = Order::ascending;
  std::size_t offset = 0;        ///< in elements, of the input or the keys
  std::size_t other_offset = 0;  ///< of the outputs or the values
  bool in_place = true;          ///< for sort
  std::size_t value_size = 4;    ///< for sort_pairs
  std::size_t k = 0;             ///< for top_k, as are the next two
  std::size_t rows = 1;
  bool sorted = true;
  std::size_t seed = 0;
  /// If set, it changes each key's bits, given its index.
  std::function<std::uint64_t(std::uint64_t, std::size_t)> alter = nullptr;
};

/// A trial of `count` keys whose other settings but `k` and `rows` follow from `seed`.
[[nodiscard]] SortTrial varied_trial(std::size_t count, std::size_t seed);

/// 0 to 3, and one either side of each power of two up to `most` and of three and five times some.
[[nodiscard]] std::vector<std::size_t> sizes_around_tiles(std::size_t most);

/// Stands in for the library's dispatch, to reach a back end's other shapes.
template <class Call>
using Runner = std::function<void(Stream&, const Call&)>;

[[nodiscard]] testing::AssertionResult sort_holds(Stream& stream, const SortTrial& trial,
                                                  const Runner<detail::SortCall>& run = {});
[[nodiscard]] testing::AssertionResult sort_pairs_holds(
    Stream& stream, const SortTrial& trial, const Runner<detail::SortPairsCall>& run = {});
[[nodiscard]] testing::AssertionResult top_k_holds(Stream& stream, const SortTrial& trial,
                                                   const Runner<detail::TopKCall>& run = {});

}  // namespace peakline::test
