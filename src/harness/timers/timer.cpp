#include "harness/timers/timer.hpp"

#include <algorithm>

#include "runtime/build.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail {

std::unique_ptr<Timer> make_timer(const Device& device) {
  if constexpr (built_with_cuda) {
    if (device.backend() == Backend::cuda) {
      return make_cuda_timer(device);
    }
  }
  if constexpr (built_with_vulkan) {
    if (device.backend() == Backend::vulkan) {
      return make_vulkan_timer(device);
    }
  }
  return device.backend() == Backend::opencl ? make_opencl_timer(device) : make_cpu_timer(device);
}

std::size_t flush_bytes(const DeviceInfo& device) {
  constexpr std::size_t mebibyte = std::size_t{1} << 20U;
  const std::size_t for_unknown_cache = std::min(512 * mebibyte, device.memory_bytes / 16);
  return round_up(device.cache_bytes != 0 ? 2 * device.cache_bytes : for_unknown_cache, mebibyte);
}

}  // namespace peakline::detail
