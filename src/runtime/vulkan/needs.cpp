#include "runtime/vulkan/needs.hpp"

#include <algorithm>

namespace peakline::detail::vulkan {

Features::Features()
    : pipelines{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR},
      structures{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR,
                 .pNext = &pipelines},
      of_1_2{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &structures},
      core{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &of_1_2} {}

std::vector<Features::Need> Features::needed() {
  return {{"rayTracingPipeline", &pipelines.rayTracingPipeline},
          {"accelerationStructure", &structures.accelerationStructure},
          {"bufferDeviceAddress", &of_1_2.bufferDeviceAddress},
          {"storageBuffer8BitAccess", &of_1_2.storageBuffer8BitAccess},
          {"timelineSemaphore", &of_1_2.timelineSemaphore},
          {"shaderFloat64", &core.features.shaderFloat64},
          {"shaderInt64", &core.features.shaderInt64}};
}

bool has_extension(VkPhysicalDevice device, std::string_view name) {
  return std::ranges::any_of(
      list_of<VkExtensionProperties>(vk().EnumerateDeviceExtensionProperties, device, nullptr),
      [&](const VkExtensionProperties& extension) { return name == extension.extensionName; });
}

std::optional<std::uint32_t> queue_family_of(VkPhysicalDevice device) {
  const auto families =
      list_of<VkQueueFamilyProperties>(vk().GetPhysicalDeviceQueueFamilyProperties, device);
  for (std::uint32_t index = 0; index < families.size(); ++index) {
    if ((families[index].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0 &&
        families[index].timestampValidBits != 0) {
      return index;
    }
  }
  return std::nullopt;
}

std::string_view lack_of(VkPhysicalDevice device) {
  VkPhysicalDeviceProperties properties{};
  vk().GetPhysicalDeviceProperties(device, &properties);
  if (properties.apiVersion < VK_API_VERSION_1_2) {
    return "Vulkan 1.2";
  }
  for (const char* extension : needed_extensions) {
    if (!has_extension(device, extension)) {
      return extension;
    }
  }
  Features features;
  vk().GetPhysicalDeviceFeatures2(device, &features.core);
  for (const auto& [name, flag] : features.needed()) {
    if (*flag == VK_FALSE) {
      return name;
    }
  }
  return queue_family_of(device) ? "" : "a compute queue with timestamps";
}

}  // namespace peakline::detail::vulkan
