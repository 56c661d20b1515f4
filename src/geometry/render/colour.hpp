#pragma once

#include <cmath>
#include <cstdint>

namespace peakline::detail::render {

inline constexpr float display_gamma = 2.2F;

/// In linear light, where colours can be added and averaged.
struct Rgb {
  float red = 0, green = 0, blue = 0;
};

/// From 0xRRGGBB as a display shows it.
[[nodiscard]] inline Rgb from_hex(std::uint32_t code) {
  const auto channel = [&](unsigned shift) {
    return std::pow(static_cast<float>((code >> shift) & 0xFFU) / 255, display_gamma);
  };
  return {channel(16), channel(8), channel(0)};
}

[[nodiscard]] inline Rgb mix(const Rgb& from, const Rgb& to, double share) {
  const auto t = static_cast<float>(share);
  return {from.red + t * (to.red - from.red), from.green + t * (to.green - from.green),
          from.blue + t * (to.blue - from.blue)};
}

[[nodiscard]] inline Rgb lit(const Rgb& colour, double light) { return mix({}, colour, light); }

inline constexpr Rgb white{1, 1, 1};

}  // namespace peakline::detail::render
