#pragma once

#include <cstdint>

namespace peakline::detail {

/// Folds a word into a hash, so that every bit of either can change every bit of the result.
[[nodiscard]] constexpr std::uint64_t mix_into(std::uint64_t hash, std::uint64_t word) {
  constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  hash = ((hash ^ word) + 1) * golden_ratio;
  hash = (hash ^ (hash >> 32U)) * golden_ratio;
  return hash ^ (hash >> 29U);
}

}  // namespace peakline::detail
