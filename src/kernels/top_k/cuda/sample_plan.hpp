#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include <peakline/detail/operators.hpp>

namespace peakline::detail::selection {

/// How a row is sampled for the bar of its shortlist.
struct SamplePlan {
  unsigned part_bits;  ///< a row is cut into 2^part_bits equal parts
  unsigned threads;    ///< each keeps its best draw
  unsigned rank;       ///< of the bar, among those
  unsigned capacity;   ///< of the shortlist; 0 where one would save nothing

  [[nodiscard]] PEAKLINE_HOST_DEVICE unsigned draws() const { return 1U << part_bits; }

  /// One element is drawn from each part.
  [[nodiscard]] PEAKLINE_HOST_DEVICE unsigned index_of(unsigned draw, unsigned length) const {
    unsigned scrambled = (draw + 1) * 0x9E3779B1U;
    scrambled = (scrambled ^ scrambled >> 15U) * 0x85EBCA77U;
    const std::uint64_t within =
        std::uint64_t{scrambled ^ scrambled >> 13U} * (length >> part_bits);
    return static_cast<unsigned>((std::uint64_t{draw} * length >> part_bits) + (within >> 32U));
  }
};

/// The least count that a Poisson variable with this mean reaches under once in 10^9 times.
[[nodiscard]] inline unsigned unlikely_count(double mean) {
  double chance = std::exp(-mean);
  unsigned count = 0;
  for (; count <= 2 * mean || chance > 5e-10; ++count) {
    chance *= mean / (count + 1);
  }
  return count;
}

inline constexpr unsigned shortest_sampled_row = (1U << 14U) + 1;

/// The draws for each unit of the square root of a row's length.
inline constexpr unsigned usual_density = 2;

/// The shortlist is too short if `rank` draws fall among the best k, and too long if fewer fall
/// among the best `capacity`. Either is very unlikely, and costs only time.
[[nodiscard]] inline SamplePlan plan_sample(unsigned length, unsigned k,
                                            unsigned density = usual_density) {
  constexpr double most_expected_hits = 64;
  const double spacing = static_cast<double>(length) / k;
  // Drawing costs as the sample's size, and choosing as its inverse.
  const double wanted = std::min(density * std::sqrt(length), most_expected_hits * spacing);
  const unsigned draws = std::bit_floor(static_cast<unsigned>(wanted));
  const unsigned rank = unlikely_count(draws / spacing);
  // Enough threads that two of the best draws seldom fall to one.
  const unsigned threads = std::min({draws, std::bit_ceil(std::max(8 * rank, draws / 8)), 1024U});
  const double capacity = 1.1 * (rank + 8 * std::sqrt(rank) + 16) * length / draws;
  const bool is_useful = length >= shortest_sampled_row && capacity < length / 2.0;
  return {.part_bits = static_cast<unsigned>(std::countr_zero(draws)),
          .threads = threads,
          .rank = rank,
          .capacity = is_useful ? static_cast<unsigned>(capacity) : 0};
}

}  // namespace peakline::detail::selection
