#pragma once

#include <string>
#include <vector>

#include "results/record.hpp"

namespace peakline::detail {

/// One row a result, and a further column for each annotation. Text that a spreadsheet would run as
/// a formula gets a leading apostrophe.
[[nodiscard]] std::string write_csv(const std::vector<Run>& runs);

/// Those that every file has.
[[nodiscard]] std::vector<std::string> csv_headings();

}  // namespace peakline::detail
