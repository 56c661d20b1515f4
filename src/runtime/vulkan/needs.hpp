#pragma once

// What a Vulkan device must offer.

#include <array>
#include <optional>

#include "runtime/vulkan/api.hpp"
#include "support/pinned.hpp"

namespace peakline::detail::vulkan {

inline constexpr std::array needed_extensions{VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME,
                                              VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME,
                                              VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME};

/// A chain of feature structures that starts at `core`, with nothing set.
struct Features : Pinned {
  struct Need {
    const char* name;
    VkBool32* flag;
  };

  Features();

  [[nodiscard]] std::vector<Need> needed();

  VkPhysicalDeviceRayTracingPipelineFeaturesKHR pipelines{};
  VkPhysicalDeviceAccelerationStructureFeaturesKHR structures{};
  VkPhysicalDeviceVulkan12Features of_1_2{};
  VkPhysicalDeviceFeatures2 core{};
};

[[nodiscard]] bool has_extension(VkPhysicalDevice device, std::string_view name);

/// The first family of queues that computes and has timestamps.
[[nodiscard]] std::optional<std::uint32_t> queue_family_of(VkPhysicalDevice device);

/// The first thing that the device lacks; empty if it will do.
[[nodiscard]] std::string_view lack_of(VkPhysicalDevice device);

}  // namespace peakline::detail::vulkan
