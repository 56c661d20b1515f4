#pragma once

#include <vector>

#include "results/record.hpp"

namespace peakline::detail {

/// Makes one result of each case and implementation that was measured in several processes.
///
/// The repeat with the middle rate stands for them (the slower of two), its interval is widened to
/// cover the others', and all are kept in `repeats`. A fault in any repeat is the result.
[[nodiscard]] std::vector<Result> merge_repeats(std::vector<Result> results);

}  // namespace peakline::detail
