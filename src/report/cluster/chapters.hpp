#pragma once

#include <vector>

#include "report/document/document.hpp"
#include "results/record.hpp"

namespace peakline::detail::report {

/// Of the newest run on several ranks; it has no blocks if there is none.
[[nodiscard]] Chapter cluster_chapter(const std::vector<Run>& runs);

/// Of the newest soak; it has no blocks if there is none.
[[nodiscard]] Chapter soak_chapter(const std::vector<Run>& runs);

/// A run on several ranks with one device for each model, which has each case's median result.
/// Any other run is left as it is.
[[nodiscard]] Run condensed(const Run& run);

}  // namespace peakline::detail::report
