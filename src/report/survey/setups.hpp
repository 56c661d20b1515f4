#pragma once

#include <map>
#include <string>
#include <vector>

#include "report/survey/survey.hpp"

namespace peakline::detail::report {

struct SetupIndex {
  std::vector<Setup> setups;
  std::map<const DeviceRecord*, std::size_t> place_of;
};

/// `runs` are oldest first. Each set-up gets a label of its own, and a device that was not
/// tried gets no set-up.
[[nodiscard]] SetupIndex find_setups(const std::vector<const Run*>& runs,
                                     const std::vector<std::string>& apart);

}  // namespace peakline::detail::report
