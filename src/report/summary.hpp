#pragma once

// A device's results in words and cells, for any kind of report.

#include <string>
#include <string_view>
#include <vector>

#include "report/table.hpp"
#include "results/record.hpp"

namespace peakline::detail {

/// "2^28", "1 GiB", "f32": a value as it reads best on an axis of this name.
[[nodiscard]] std::string axis_label(std::string_view name, const Value& value);

/// "i32 2^28 exclusive"
[[nodiscard]] std::string case_label(const Fields& axes);

/// A line of what the device is, and one of its rated peaks if they are known.
[[nodiscard]] std::vector<std::string> describe(const DeviceRecord& device);

struct DeviceSummary {
  Table table;  ///< a row for each result but the peers', which stand beside them
  std::vector<std::string> notes;  ///< the reason for every result that has no figure
};

[[nodiscard]] DeviceSummary summarise_device(const DeviceRecord& device,
                                             const std::vector<Result>& results);

}  // namespace peakline::detail
