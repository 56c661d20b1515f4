#pragma once

#include <string>
#include <vector>

#include "report/table.hpp"
#include "results/record.hpp"

namespace peakline::detail {

/// The device's id and name, with its facts beneath.
[[nodiscard]] std::string device_heading(const DeviceRecord& device);

[[nodiscard]] std::string device_report(const DeviceRecord& device,
                                        const std::vector<Result>& results, Colour colour);

/// A table for each model of device in a run on several ranks.
[[nodiscard]] std::string cluster_report(const Run& run, Colour colour);

/// Empty if there are none.
[[nodiscard]] std::string findings_report(const Run& run, Colour colour);

}  // namespace peakline::detail
