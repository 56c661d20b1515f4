#pragma once

// A device's results in words and cells, for any kind of report.

#include <string>
#include <vector>

#include "report/table.hpp"
#include "results/labels.hpp"
#include "results/record.hpp"

namespace peakline::detail {

/// A line of what the device is, and one of its rated peaks if they are known.
[[nodiscard]] std::vector<std::string> describe(const DeviceRecord& device);

struct DeviceSummary {
  Table table;  ///< a row for each result but the peers', which stand beside them
  std::vector<std::string> notes;  ///< the reason for every result that has no figure
};

[[nodiscard]] DeviceSummary summarise_device(const DeviceRecord& device,
                                             const std::vector<Result>& results);

}  // namespace peakline::detail
