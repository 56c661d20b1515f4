#pragma once

#include <string>
#include <vector>

#include "results/record.hpp"

namespace peakline::detail {

/// Gives a table's other columns their place. Among rows of one benchmark, device and
/// implementation, the columns that tell them apart become axes, and rows that are still alike
/// become the samples of one result.
void arrange_cases(Run& run, const std::vector<std::string>& columns);

/// A column that has one value on each device describes the device.
void move_annotations_to_devices(Run& run, const std::vector<std::string>& columns);

}  // namespace peakline::detail
