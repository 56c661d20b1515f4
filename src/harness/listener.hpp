#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "results/record.hpp"
#include "support/pinned.hpp"

namespace peakline::detail {

/// What a device is busy with, so that a crash or a hang can be put down to it.
struct Step {
  std::string implementation;  ///< empty during a case's own set-up
  bool is_for_limit = false;   ///< a peak is being measured for the case's share of the limit
};

/// Hears how one device's run goes.
class Listener : Pinned {
 public:
  Listener() = default;
  virtual ~Listener() = default;

  virtual void device_opened(const DeviceRecord& device, std::size_t cases) = 0;

  /// `results` are the case's, with no figures yet.
  virtual void case_started(std::size_t index, const std::vector<Result>& results) = 0;
  virtual void step_started(const Step& step) = 0;
  virtual void case_finished(const std::vector<Result>& results) = 0;

  /// If the request waits at gates: returns when the other ranks have come this far too.
  virtual void gate_reached(std::size_t /*point*/) {}

  /// The present step met a fault, after which this process may be unable to use the device.
  virtual void device_faulted(const std::string& reason) = 0;
};

}  // namespace peakline::detail
