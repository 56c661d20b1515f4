#pragma once

#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "cluster/assignment.hpp"
#include "cluster/gate.hpp"
#include "harness/catalog.hpp"
#include "support/pinned.hpp"

namespace peakline::detail {

/// Where a supervisor's results go. Devices and results have the ids that the run knows them by.
/// It is called by one thread at a time.
class Recipient : Pinned {
 public:
  Recipient() = default;
  virtual ~Recipient() = default;

  virtual void add(const DeviceRecord& device, const std::vector<Result>& results) = 0;

  /// For a device of which something was added.
  virtual void device_finished(const DeviceRecord& /*device*/) {}

  [[nodiscard]] virtual bool has_company() const { return false; }
  virtual void note(const std::string& /*activity*/) {}
  virtual void wait_at(const Gate& /*gate*/) {}
};

/// One after another, or all at once in a soak. Returns false if it was interrupted.
[[nodiscard]] bool measure_devices(const std::vector<Assignment>& assignments,
                                   const RunOptions& options, const Catalog& catalog,
                                   Recipient& recipient, Console& console);

}  // namespace peakline::detail
