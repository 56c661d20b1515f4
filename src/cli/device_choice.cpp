#include "cli/device_choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/workers/supervisor.hpp"
#include "runtime/backend.hpp"
#include "runtime/device_id.hpp"

namespace peakline::detail {

std::vector<DeviceRecord> choose_devices(const RunOptions& options, Console& console) {
  std::vector<std::string> names = options.devices;
  if (names.empty()) {
    for (const Backend backend : all_backends) {
      names.emplace_back(name_of(backend));
    }
  }
  std::vector<DeviceRecord> chosen;
  for (const std::string& name : names) {
    const Backend backend = backend_of_id(name);
    const FoundDevices found =
        options.in_process
            ? find_device_records(backend)
            : find_devices_in_worker(backend, std::max(options.timeout, default_timeout));
    // Vulkan is for ray-tracing hardware. Unasked, its absence is no news, nor is software in its
    // place worth the time.
    const bool wants_gpu = backend == Backend::vulkan && options.devices.empty();
    std::vector<std::string> present;
    bool is_present = false;
    for (const DeviceRecord& device : found.devices) {
      present.push_back(device.id);
      const bool is_named =
          name == device.id || (name == name_of(backend) && !(wants_gpu && device.kind == "cpu"));
      is_present = is_present || is_named;
      if (is_named && std::ranges::count(chosen, device.id, &DeviceRecord::id) == 0) {
        chosen.push_back(device);
      }
    }
    if (!is_present && !options.devices.empty()) {
      throw_absent_device(name, present, found.why_none);
    }
    if (!is_present && !wants_gpu) {
      console.notice(fmt::format("no {} device: {}", name, found.why_none));
    }
  }
  return chosen;
}

}  // namespace peakline::detail
