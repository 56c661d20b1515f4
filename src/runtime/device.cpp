#include <fmt/format.h>

#include <map>
#include <mutex>
#include <peakline/device.hpp>
#include <peakline/error.hpp>
#include <peakline/version.hpp>

#include "runtime/backend.hpp"
#include "runtime/build.hpp"
#include "runtime/device_id.hpp"

namespace peakline {
namespace {

detail::Driver driver_of(Backend backend) {
  if (backend == Backend::opencl) {
    return detail::opencl_driver();
  }
  if (backend == Backend::cpu) {
    return detail::cpu_driver();
  }
  if (backend == Backend::vulkan) {
    if constexpr (detail::built_with_vulkan) {
      return detail::vulkan_driver();
    }
    throw Unsupported("this build has no Vulkan support: it needs the Vulkan headers and glslang");
  }
  if constexpr (detail::built_with_cuda) {
    return detail::cuda_driver();
  }
  throw Unsupported("this build has no CUDA support: it was configured without nvcc");
}

detail::DeviceImpl& open(std::string_view id) {
  static std::mutex mutex;
  // Never destroyed: at exit a driver may have shut down before us.
  static auto& opened =
      *new std::map<std::string, std::unique_ptr<detail::DeviceImpl>, std::less<>>;

  const std::scoped_lock lock(mutex);
  if (const auto found = opened.find(id); found != opened.end()) {
    return *found->second;
  }
  const Backend backend = detail::backend_of_id(id);
  const DeviceList list = find_devices(backend);
  std::vector<std::string> ids;
  for (const DeviceInfo& info : list.devices) {
    if (info.id == id) {
      return *opened.emplace(id, driver_of(backend).open(info, ids.size())).first->second;
    }
    ids.push_back(info.id);
  }
  detail::throw_absent_device(id, ids, list.why_none);
}

}  // namespace

std::string_view version() { return detail::project_version; }

Device::Device(std::string_view id) : impl_(&open(id)) {}

const DeviceInfo& Device::info() const { return impl_->info(); }

DeviceList find_devices(Backend backend) {
  try {
    return {.devices = driver_of(backend).find(), .why_none = {}};
  } catch (const Error& error) {
    return {.devices = {}, .why_none = error.what()};
  }
}

}  // namespace peakline
