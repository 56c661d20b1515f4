#pragma once

// The columns that annotations add to an exported table.

#include <span>
#include <string>
#include <vector>

#include "results/record.hpp"

namespace peakline::detail {

/// In the order in which they first appear.
[[nodiscard]] std::vector<std::string> annotation_columns(std::span<const Run> runs);

/// The result's own, or else its device's, or else its run's.
[[nodiscard]] const Value* find_annotation(const Run& run, const DeviceRecord& device,
                                           const Result& result, std::string_view name);

/// An empty record if the run does not list it.
[[nodiscard]] const DeviceRecord& listed_device(const Run& run, const Result& result);

}  // namespace peakline::detail
