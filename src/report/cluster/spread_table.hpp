#pragma once

// A run on several ranks in words and cells, as report/summary.hpp has one device's.

#include <string>
#include <vector>

#include "report/table.hpp"
#include "results/cluster/spread.hpp"

namespace peakline::detail {

/// "4000 devices on 1000 nodes"
[[nodiscard]] std::string extent_of(const std::vector<const DeviceRecord*>& devices);

/// Ours and the textbook variants, or the peers where nothing else ran.
[[nodiscard]] std::vector<const Spread*> shown_spreads(const DeviceModel& model);

/// A row for each case, over all the devices of the model.
[[nodiscard]] Table spread_table(const DeviceModel& model);

/// The range of its sensors' readings, if there are any.
[[nodiscard]] std::vector<std::string> model_notes(const DeviceModel& model);

[[nodiscard]] bool is_slow(const Result& result);

}  // namespace peakline::detail
