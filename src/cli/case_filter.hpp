#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "cli/store_commands.hpp"

namespace peakline::detail {

/// The -d, -a and --impl of `compare` and `history`.
class CaseFilter {
 public:
  /// Throws InvalidArgument for an -a that is no axis setting.
  explicit CaseFilter(const TrackingOptions& options);

  [[nodiscard]] bool takes_case(const Fields& axes, const std::string& implementation) const;
  [[nodiscard]] bool takes_device(const std::string& id, const std::string& model) const;

  /// Removes the devices and results that are not taken.
  void narrow(Run& run) const;

 private:
  const TrackingOptions* options_;
  std::vector<std::pair<std::string, std::set<std::string>>> axes_;  ///< loosely spelt
};

}  // namespace peakline::detail
