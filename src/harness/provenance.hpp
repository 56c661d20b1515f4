#pragma once

// What a run records of where and when it was made.

#include <peakline/device.hpp>
#include <string>
#include <vector>

#include "results/record.hpp"

namespace peakline::detail {

/// A new run with its id, start time, commit and machine. It touches no device driver.
[[nodiscard]] Run start_run(std::string label);

[[nodiscard]] Fields describe_system();
[[nodiscard]] DeviceRecord describe_device(const DeviceInfo& device);

}  // namespace peakline::detail
