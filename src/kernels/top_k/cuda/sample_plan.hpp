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
  unsigned span;       ///< a draw is the best of up to this many neighbours
  unsigned lots;       ///< of draws, each of which keeps only its best
  unsigned rank;       ///< of the bar, among those
  unsigned capacity;   ///< of the shortlist; 0 where one would save nothing
  bool is_spread;      ///< a lot is a warp anywhere on the GPU, and not a thread of one block

  [[nodiscard]] PEAKLINE_HOST_DEVICE unsigned draws() const { return 1U << part_bits; }

  /// Which of a row's `vectors` a draw takes. Each part has one draw.
  [[nodiscard]] PEAKLINE_HOST_DEVICE unsigned vector_of(unsigned draw, unsigned vectors) const {
    unsigned scrambled = (draw + 1) * 0x9E3779B1U;
    scrambled = (scrambled ^ scrambled >> 15U) * 0x85EBCA77U;
    const std::uint64_t within =
        std::uint64_t{scrambled ^ scrambled >> 13U} * (vectors >> part_bits);
    return static_cast<unsigned>((std::uint64_t{draw} * vectors >> part_bits) + (within >> 32U));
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

/// A run of this many elements takes all its ties with the bar, or none.
inline constexpr unsigned longest_run = 512;

/// The draws for each unit of the square root of a row's length.
inline constexpr unsigned usual_density = 2;

/// The shortlist is too short if `rank` draws fall among the best k, and too long if fewer fall
/// among the best `capacity`. Either is very unlikely, and costs only time.
[[nodiscard]] inline SamplePlan plan_draws(unsigned length, unsigned k, unsigned density,
                                           bool is_spread) {
  constexpr double most_expected_hits = 64;
  constexpr double most_hits_by_spans = 8;
  const double spacing = static_cast<double>(length) / k;
  // Drawing costs as the sample's size, and choosing as its inverse.
  const double wanted = std::min(density * std::sqrt(length), most_expected_hits * spacing);
  const unsigned draws = std::bit_floor(static_cast<unsigned>(wanted));
  // One load brings a few neighbours, which tighten the bar unless they are alike.
  const auto span =
      static_cast<unsigned>(std::clamp(most_hits_by_spans * spacing / draws, 1.0, 4.0));
  const unsigned rank = unlikely_count(span * draws / spacing);
  // Enough lots that two of the best draws seldom fall to one.
  const unsigned lots =
      std::min({draws, std::bit_ceil(std::max(8 * rank, draws / (is_spread ? 128 : 8))), 1024U});
  const double capacity = 1.1 * (rank + 8 * std::sqrt(rank) + 16) * length / draws + longest_run;
  const bool is_useful = length >= shortest_sampled_row && capacity < length / 2.0;
  return {.part_bits = static_cast<unsigned>(std::countr_zero(draws)),
          .span = span,
          .lots = lots,
          .rank = rank,
          .capacity = is_useful ? static_cast<unsigned>(capacity) : 0,
          .is_spread = is_spread};
}

/// A few long rows leave the GPU idle while their blocks draw and choose. All of it can draw a far
/// larger sample in that time, which shortens the lists too.
[[nodiscard]] inline SamplePlan plan_sample(unsigned length, unsigned k, unsigned rows,
                                            unsigned density = usual_density) {
  constexpr unsigned shortest_spread_row = 1U << 18U;
  constexpr unsigned most_spread_rows = 4;
  if (length >= shortest_spread_row && rows <= most_spread_rows) {
    const SamplePlan plan = plan_draws(length, k, density * 8 / rows, true);
    if (plan.draws() >= 32 * plan.lots) {  // each lane has a draw
      return plan;
    }
  }
  return plan_draws(length, k, density, false);
}

}  // namespace peakline::detail::selection
