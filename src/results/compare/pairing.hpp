#pragma once

// Which device and result of one run stands against which of another.

#include <string>
#include <vector>

#include "results/compare/comparison.hpp"

namespace peakline::detail {

struct DevicePair {
  const DeviceRecord* baseline = nullptr;
  const DeviceRecord* candidate = nullptr;
};

/// By model, then by id. If nothing matches and each run has one device, those two.
[[nodiscard]] std::vector<DevicePair> pair_devices(const Run& baseline, const Run& candidate);

/// One of the two may be absent.
struct ResultPair {
  const Result* baseline = nullptr;
  const Result* candidate = nullptr;
};

/// Every result of both runs, in the baseline's order. If each run has one implementation, its
/// name need not match.
[[nodiscard]] std::vector<ResultPair> pair_results(const Run& baseline, const Run& candidate);

/// Of the systems, the paired devices and the versions in the runs' paired `results`.
[[nodiscard]] std::vector<MachineDifference> machine_differences(
    const Run& baseline, const Run& candidate, const std::vector<ResultPair>& results);

}  // namespace peakline::detail
