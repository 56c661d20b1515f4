#pragma once

// What `tune` prints.

#include <string>
#include <vector>

#include "harness/tuning/search.hpp"
#include "report/table.hpp"
#include "results/formats/json.hpp"

namespace peakline::detail {

struct TunedDevice {
  DeviceRecord device;
  std::vector<TunedCase> cases;
  std::string file;  ///< empty if nothing was saved
};

[[nodiscard]] std::string tuning_report(const TunedDevice& tuned, Colour colour);
[[nodiscard]] std::string tuning_json(const std::vector<TunedDevice>& devices);

}  // namespace peakline::detail
