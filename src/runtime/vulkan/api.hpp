#pragma once

// The Vulkan loader, which is found at run time.

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>
#include <string_view>
#include <type_traits>
#include <vector>

namespace peakline::detail::vulkan {

// clang-format off
#define PEAKLINE_VULKAN_FUNCTIONS(each) \
  each(AllocateCommandBuffers) each(AllocateMemory) each(BeginCommandBuffer) \
  each(BindBufferMemory) each(CmdBindPipeline) each(CmdBuildAccelerationStructuresKHR) \
  each(CmdCopyBuffer) each(CmdDispatch) each(CmdFillBuffer) each(CmdPipelineBarrier) \
  each(CmdPushConstants) each(CmdResetQueryPool) each(CmdTraceRaysKHR) each(CmdWriteTimestamp) \
  each(CreateAccelerationStructureKHR) each(CreateBuffer) each(CreateCommandPool) \
  each(CreateComputePipelines) each(CreateDevice) each(CreatePipelineLayout) \
  each(CreateQueryPool) each(CreateRayTracingPipelinesKHR) each(CreateSemaphore) \
  each(CreateShaderModule) each(DestroyAccelerationStructureKHR) each(DestroyBuffer) \
  each(DestroyCommandPool) each(DestroyPipeline) each(DestroyQueryPool) \
  each(DestroyShaderModule) each(EndCommandBuffer) each(EnumerateDeviceExtensionProperties) \
  each(EnumeratePhysicalDevices) each(FreeMemory) each(GetAccelerationStructureBuildSizesKHR) \
  each(GetAccelerationStructureDeviceAddressKHR) each(GetBufferDeviceAddress) \
  each(GetBufferMemoryRequirements) each(GetDeviceQueue) each(GetPhysicalDeviceFeatures2) \
  each(GetPhysicalDeviceMemoryProperties) each(GetPhysicalDeviceProperties) \
  each(GetPhysicalDeviceProperties2) each(GetPhysicalDeviceQueueFamilyProperties) \
  each(GetQueryPoolResults) each(GetRayTracingShaderGroupHandlesKHR) \
  each(GetSemaphoreCounterValue) each(MapMemory) each(QueueSubmit) each(WaitSemaphores)
// clang-format on

/// The loader's functions, which serve every device.
struct Api {
  VkInstance instance = nullptr;
#define PEAKLINE_DECLARE(name) PFN_vk##name name = nullptr;
  PEAKLINE_VULKAN_FUNCTIONS(PEAKLINE_DECLARE)  // NOLINT(*-identifier-naming): Vulkan's names
#undef PEAKLINE_DECLARE
};

/// Throws Unsupported, saying why, if there is no loader or no driver.
[[nodiscard]] const Api& vk();

/// Throws OutOfMemory or DeviceError, naming what was being done.
void check(VkResult result, std::string_view doing);

/// An object of a device, destroyed with its last owner.
template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

template <class Handle, class Info>
[[nodiscard]] Owned<Handle> create(VkDevice device,
                                   VkResult (*make)(VkDevice, const Info*,
                                                    const VkAllocationCallbacks*, Handle*),
                                   void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
                                   const Info& info, std::string_view doing) {
  Handle handle = nullptr;
  check(make(device, &info, nullptr, &handle), doing);
  return {handle, [device, destroy](Handle made) { destroy(device, made, nullptr); }};
}

/// Calls a function that gives a count, and then as many items.
template <class Item, class List, class... Arguments>
[[nodiscard]] std::vector<Item> list_of(List list, Arguments... arguments) {
  std::uint32_t count = 0;
  list(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  list(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

/// Fills one structure of a device's properties.
template <class Properties>
[[nodiscard]] Properties properties_of(VkPhysicalDevice device, VkStructureType type) {
  Properties properties{};  // NOLINT(*-enum-default-initialization): the driver fills it
  properties.sType = type;
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &properties, {}};
  vk().GetPhysicalDeviceProperties2(device, &all);
  return properties;
}

}  // namespace peakline::detail::vulkan
