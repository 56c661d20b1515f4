#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "results/record.hpp"

namespace peakline::detail {

using ResultsByDevice = std::map<std::string_view, std::vector<const Result*>>;
[[nodiscard]] ResultsByDevice results_by_device(const Run& run);

/// "node7" of "node7/cuda:0"; empty for a device of a run on one machine.
[[nodiscard]] std::string_view host_of_device(std::string_view id);

/// What held the run's devices back, judged from the record alone. docs/energy.md has the rules.
[[nodiscard]] std::vector<Finding> examine_devices(const Run& run);

}  // namespace peakline::detail
