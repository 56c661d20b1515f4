#pragma once

#include <vector>

#include "cli/commands.hpp"
#include "results/record.hpp"

namespace peakline::detail {

/// The named devices in the order given, or all. A back end's name stands for all its devices.
[[nodiscard]] std::vector<DeviceRecord> choose_devices(const RunOptions& options, Console& console);

}  // namespace peakline::detail
