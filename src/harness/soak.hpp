#pragma once

// A worker's side of a soak. results/cluster/soak.hpp adds its laps up.

#include <cstddef>
#include <vector>

#include "harness/request.hpp"
#include "harness/sensors/energy_plan.hpp"

namespace peakline::detail {

/// Each benchmark's largest case, with its first implementation alone.
[[nodiscard]] std::vector<PlannedCase> soak_cases(const std::vector<PlannedCase>& cases);

[[nodiscard]] CaseLoad lap_load(const Soak& soak, std::size_t cases);

/// The result with its load's speed for its figure.
[[nodiscard]] Result as_lap(Result result);

}  // namespace peakline::detail
