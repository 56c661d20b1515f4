#pragma once

#include <string>
#include <vector>

#include "results/record.hpp"

namespace peakline::detail {

/// One row a result. Text that a spreadsheet would run as a formula gets a leading apostrophe.
[[nodiscard]] std::string write_csv(const std::vector<Run>& runs);

}  // namespace peakline::detail
