#pragma once

// How far each change could be from the truth, given how figures move between runs.

#include <span>
#include <vector>

#include "results/compare/evidence.hpp"

namespace peakline::detail {

struct ChangeBounds {
  double low = 0;  ///< these two hold for all the cases together
  double high = 0;
  double furthest = 0;  ///< from no change, for this case alone
  DriftSource source = DriftSource::assumed;
};

/// For the cases of one pair of devices. `case_count` is that of the whole comparison. Between two
/// models of device, the spread across cases is real and says nothing of drift.
[[nodiscard]] std::vector<ChangeBounds> bound_changes(std::span<const CaseEvidence> cases,
                                                      std::size_t case_count, bool is_same_model);

}  // namespace peakline::detail
