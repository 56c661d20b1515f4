#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <peakline/error.hpp>
#include <span>

#include "runtime/nvidia.hpp"
#include "runtime/vulkan/device.hpp"
#include "runtime/vulkan/needs.hpp"

namespace peakline::detail {
namespace vulkan {
namespace {

constexpr std::uint32_t vendor_amd = 0x1002;
constexpr std::uint32_t vendor_intel = 0x8086;
constexpr std::uint32_t vendor_nvidia = 0x10DE;

VkPhysicalDeviceProperties basics_of(VkPhysicalDevice device) {
  VkPhysicalDeviceProperties properties{};
  vk().GetPhysicalDeviceProperties(device, &properties);
  return properties;
}

bool is_software(VkPhysicalDevice device) {
  return basics_of(device).deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

/// GPUs come first, so that vulkan:0 does not depend on the order in which drivers load.
std::vector<VkPhysicalDevice> capable_devices() {
  std::vector<VkPhysicalDevice> capable;
  std::vector<std::string> lacks;
  for (VkPhysicalDevice device :
       list_of<VkPhysicalDevice>(vk().EnumeratePhysicalDevices, vk().instance)) {
    if (const std::string_view lack = lack_of(device); lack.empty()) {
      capable.push_back(device);
    } else {
      lacks.push_back(fmt::format("{} lacks {}", std::string(basics_of(device).deviceName), lack));
    }
  }
  if (capable.empty()) {
    throw Unsupported(lacks.empty() ? "the installed Vulkan drivers found no device"
                                    : fmt::format("{}", fmt::join(lacks, "; ")));
  }
  std::ranges::stable_sort(capable, {}, is_software);
  return capable;
}

std::size_t largest_local_heap(VkPhysicalDevice device) {
  VkPhysicalDeviceMemoryProperties memory{};
  vk().GetPhysicalDeviceMemoryProperties(device, &memory);
  std::size_t largest = 0;
  for (const VkMemoryHeap& heap : std::span(memory.memoryHeaps, memory.memoryHeapCount)) {
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) {
      largest = std::max<std::size_t>(largest, heap.size);
    }
  }
  return largest;
}

void describe_nvidia(VkPhysicalDevice device, DeviceInfo& info) {
  const auto ids = properties_of<VkPhysicalDeviceIDProperties>(
      device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES);
  info.uuid = nvidia_uuid(std::to_array(ids.deviceUUID));
  if (has_extension(device, VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME)) {
    info.compute_units =
        properties_of<VkPhysicalDeviceShaderSMBuiltinsPropertiesNV>(
            device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV)
            .shaderSMCount;
  }
  // Without the cores this driver runs pipelines in software, and offers no ray queries.
  info.has_ray_cores =
      has_extension(device, VK_KHR_RAY_QUERY_EXTENSION_NAME) ? RayCores::yes : RayCores::no;
  // Vulkan tells nothing of caches and clocks.
  for (const DeviceInfo& twin : find_devices(Backend::cuda).devices) {
    if (twin.uuid == info.uuid) {
      info.architecture = twin.architecture;
      info.cache_bytes = twin.cache_bytes;
      info.boost_clock_hz = twin.boost_clock_hz;
      info.memory_clock_hz = twin.memory_clock_hz;
      info.rated = twin.rated;
    }
  }
}

void describe_amd(VkPhysicalDevice device, DeviceInfo& info) {
  if (has_extension(device, VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME)) {
    info.compute_units = properties_of<VkPhysicalDeviceShaderCoreProperties2AMD>(
                             device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD)
                             .activeComputeUnitCount;
  }
  // Mesa can emulate them on older chips. Variable shading rates came in the same generation.
  info.has_ray_cores = has_extension(device, VK_KHR_FRAGMENT_SHADING_RATE_EXTENSION_NAME)
                           ? RayCores::yes
                           : RayCores::unknown;
}

DeviceInfo describe(VkPhysicalDevice device, std::size_t index) {
  const VkPhysicalDeviceProperties basics = basics_of(device);
  const auto driver = properties_of<VkPhysicalDeviceDriverProperties>(
      device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
  DeviceInfo info;
  info.id = fmt::format("vulkan:{}", index);
  info.backend = Backend::vulkan;
  info.is_cpu = is_software(device);
  info.name = basics.deviceName;
  info.driver = std::string(driver.driverName) + ' ' + driver.driverInfo;
  info.memory_bytes = largest_local_heap(device);
  info.has_f64 = true;
  if (info.is_cpu) {
    const DeviceInfo host = cpu_driver().find().front();
    info.memory_bytes = std::min(info.memory_bytes, host.memory_bytes);
    info.cache_bytes = host.cache_bytes;
    info.has_ray_cores = RayCores::no;
  } else if (basics.vendorID == vendor_nvidia) {
    describe_nvidia(device, info);
  } else if (basics.vendorID == vendor_amd) {
    describe_amd(device, info);
  } else if (basics.vendorID == vendor_intel) {
    info.has_ray_cores = RayCores::yes;
  }
  // NVIDIA and AMD put one in each compute unit.
  info.ray_cores = info.has_ray_cores == RayCores::yes ? info.compute_units : 0;
  info.largest_buffer_bytes = info.memory_bytes;
  return info;
}

std::vector<DeviceInfo> find_all() {
  std::vector<DeviceInfo> devices;
  for (VkPhysicalDevice device : capable_devices()) {
    devices.push_back(describe(device, devices.size()));
  }
  return devices;
}

std::unique_ptr<DeviceImpl> open_one(const DeviceInfo& info, std::size_t index) {
  return std::make_unique<VulkanDevice>(info, capable_devices().at(index));
}

}  // namespace
}  // namespace vulkan

Driver vulkan_driver() { return {.find = vulkan::find_all, .open = vulkan::open_one}; }

}  // namespace peakline::detail
