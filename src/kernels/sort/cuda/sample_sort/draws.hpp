#pragma once

// Where a sample sort looks. Every block looks in the same places, and so makes the same cuts.

#include <cstdint>
#include <peakline/detail/operators.hpp>

namespace peakline::detail::sample_sort {

inline constexpr unsigned golden = 0x9E3779B1U;  ///< its multiples spread evenly

[[nodiscard]] PEAKLINE_HOST_DEVICE constexpr unsigned scramble(unsigned number) {
  number = (number + 1) * golden;
  number = (number ^ number >> 15U) * 0x85EBCA77U;
  return number ^ number >> 13U;
}

/// One of `count` positions, anywhere in the `draw`th of 2^`log_draws` equal stretches.
[[nodiscard]] PEAKLINE_HOST_DEVICE constexpr unsigned drawn_position(unsigned count, unsigned draw,
                                                                     unsigned log_draws) {
  const unsigned fraction = draw << (32 - log_draws) | scramble(draw) >> log_draws;
  return static_cast<unsigned>(std::uint64_t{count} * fraction >> 32U);
}

/// The same for a first look, which takes eight neighbours at a time, since they cost one read.
[[nodiscard]] PEAKLINE_HOST_DEVICE constexpr unsigned probed_position(unsigned count, unsigned draw,
                                                                      unsigned log_draws) {
  const unsigned fraction = draw / 8 << (35 - log_draws) | draw / 8 * golden >> (log_draws - 3);
  return static_cast<unsigned>(std::uint64_t{count / 8} * fraction >> 32U) * 8 + draw % 8;
}

}  // namespace peakline::detail::sample_sort
