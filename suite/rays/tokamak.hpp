#pragma once

#include <peakline/model.hpp>

namespace peakline::suite {

inline constexpr double coarsest_tokamak = 0.01;
inline constexpr double finest_tokamak = 100;

/// A closed model in centimetres: the solenoid (volume 1), the chamber (2), three shells that
/// share their surfaces (3 to 5), and 16 coils. The chamber has about 280,000 triangles times
/// `resolution`, and holds (180, 250, -27).
[[nodiscard]] Mesh make_tokamak(double resolution);

}  // namespace peakline::suite
