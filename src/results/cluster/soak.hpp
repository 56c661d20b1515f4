#pragma once

// A soak loads each case again and again. Each time is a lap, and a sample of the case's result.

#include <optional>
#include <vector>

#include "results/record.hpp"

namespace peakline::detail {

inline constexpr const char* soak_mode = "soak";

/// `soak` begins as an empty Result. A fault in any lap is the result.
void add_lap(Result& soak, const Result& lap);

/// The speed in the last third of the laps over that in the first, less 1.
[[nodiscard]] std::optional<double> soak_drift(const Result& soak);

/// The devices that lost more than `tolerance` of their speed, worst first.
[[nodiscard]] std::vector<Finding> find_drift(const Run& run, double tolerance);

}  // namespace peakline::detail
