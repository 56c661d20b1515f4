#pragma once

#include <cstdint>

namespace peakline::detail::rays {

/// A ray whose `float_margin` is wider starts far off, and joins no beam. So no product overflows.
inline constexpr float widest_beam_margin = 0x1p-10F;

/// A beam along one axis, which all its rays ascend or all descend. Past its origin, none meets a
/// plane before plane * near_inverse + near_offset, or after the same for `far`.
struct BeamSide {
  std::uint32_t near_plane;
  float near_inverse;
  float near_offset;
  float far_inverse;
  float far_offset;

  /// From the ends of the rays' `Line::inverse`, and of their origins with their margins.
  [[nodiscard]] static constexpr BeamSide around(std::uint32_t near_plane, float least, float most,
                                                 float low, float high) {
    return near_plane % 2 == 0 ? BeamSide{near_plane, least, -high * least, most, -low * most}
                               : BeamSide{near_plane, most, -low * most, least, -high * least};
  }
};

}  // namespace peakline::detail::rays
