#pragma once

#include <optional>
#include <peakline/device.hpp>

#include "runtime/cpu/control_group.hpp"
#include "runtime/nvidia.hpp"

namespace peakline::detail {

/// Sees an NVIDIA GPU held down by power or heat, and a CPU by heat or its control group's quota.
/// A device with no such sensor never counts as throttled.
class ThrottleWatch {
 public:
  explicit ThrottleWatch(const DeviceInfo& device);

  void start();
  [[nodiscard]] bool saw_throttling() const;

 private:
  [[nodiscard]] long long cpu_events() const;

  std::optional<NvmlDevice> gpu_;
  std::optional<ControlGroup> group_;
  long long events_at_start_ = 0;
};

}  // namespace peakline::detail
