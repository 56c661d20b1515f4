#include "harness/timers/throttle.hpp"

#include "support/files.hpp"

namespace peakline::detail {

ThrottleWatch::ThrottleWatch(const DeviceInfo& device) : gpu_(NvmlDevice::find(device.uuid)) {
  if (device.is_cpu) {
    group_.emplace();
  }
}

void ThrottleWatch::start() { events_at_start_ = cpu_events(); }

bool ThrottleWatch::saw_throttling() const {
  return gpu_ ? gpu_->is_throttled() : cpu_events() != events_at_start_;
}

long long ThrottleWatch::cpu_events() const {
  if (!group_) {
    return 0;
  }
  return group_->times_throttled() +
         read_integer("/sys/devices/system/cpu/cpu0/thermal_throttle/package_throttle_count")
             .value_or(0);
}

}  // namespace peakline::detail
