#pragma once

#include <array>
#include <cstddef>

namespace peakline::suite {

/// A pixel of the reference image: the textbook method in double precision, with the quaternion
/// derivative and normals from differences. It shares only the scene with the kernels.
[[nodiscard]] std::array<double, 3> reference_julia_pixel(std::size_t x, std::size_t y,
                                                          std::size_t width, std::size_t height);

}  // namespace peakline::suite
