#include "harness/sensors/sensors.hpp"

#include <map>
#include <mutex>
#include <string>

#include "runtime/nvidia.hpp"
#include "support/sysfs.hpp"

namespace peakline::detail {

Sensors& sensors_of(const DeviceInfo& device) {
  static std::mutex mutex;
  static std::map<std::string, std::unique_ptr<Sensors>> by_device;
  const std::scoped_lock lock(mutex);
  std::unique_ptr<Sensors>& sensors = by_device[device.id];
  if (sensors == nullptr) {
    if (const auto gpu = NvmlDevice::find(device.uuid)) {
      sensors = make_gpu_sensors(*gpu);
    } else {
      sensors = device.is_cpu ? make_cpu_sensors(sysfs_root()) : std::make_unique<Sensors>();
    }
  }
  return *sensors;
}

}  // namespace peakline::detail
