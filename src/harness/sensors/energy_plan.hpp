#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <vector>

#include "harness/request.hpp"
#include "harness/selection.hpp"
#include "harness/sensors/load.hpp"

namespace peakline::detail {

/// The load that follows a case's samples.
struct CaseLoad {
  LoadLength length;
  bool is_for_all = false;  ///< else only for the first own implementation, if it fills the device
};

/// Decides which of a device's cases have their energy measured.
class EnergyPlan {
 public:
  EnergyPlan(const std::vector<PlannedCase>& cases, const Request& request, Sensors& sensors);

  [[nodiscard]] std::optional<CaseLoad> load_for(std::size_t index) const;

  /// Takes what a case's loads cost from the time that is left.
  void charge(const std::vector<Result>& results);

 private:
  Energy energy_;
  std::set<std::size_t> largest_;
  double seconds_spent_ = 0;
};

}  // namespace peakline::detail
