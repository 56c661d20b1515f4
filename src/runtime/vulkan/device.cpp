#include "runtime/vulkan/device.hpp"

#include <algorithm>
#include <peakline/error.hpp>

#include "runtime/vulkan/memory.hpp"
#include "runtime/vulkan/needs.hpp"
#include "runtime/vulkan/stream.hpp"

namespace peakline::detail::vulkan {
namespace {

VkDevice create_device(VkPhysicalDevice physical, std::uint32_t queue_family) {
  Features features;
  for (const Features::Need& need : features.needed()) {
    *need.flag = VK_TRUE;
  }
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features.core,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = needed_extensions.size(),
                                .ppEnabledExtensionNames = needed_extensions.data()};
  VkDevice device = nullptr;
  check(vk().CreateDevice(physical, &info, nullptr, &device), "opening the device");
  return device;
}

Abilities abilities_for(VkPhysicalDevice physical) {
  VkPhysicalDeviceProperties basics{};
  vk().GetPhysicalDeviceProperties(physical, &basics);
  const auto tracing = properties_of<VkPhysicalDeviceRayTracingPipelinePropertiesKHR>(
      physical, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR);
  const std::size_t widest = std::size_t{basics.limits.maxComputeWorkGroupCount[0]} *
                             basics.limits.maxComputeWorkGroupSize[0];
  // Every device takes a buffer of 1 GiB. This is the most below that which holds 2^n whole rays.
  return {.block_bytes = std::size_t{768} << 20U,
          .launch_rays = std::min<std::size_t>(widest, tracing.maxRayDispatchInvocationCount)};
}

}  // namespace

VulkanDevice::VulkanDevice(const DeviceInfo& info, VkPhysicalDevice physical)
    : DeviceImpl(info),
      physical_(physical),
      queue_family_(queue_family_of(physical).value_or(0)),
      handle_(create_device(physical, queue_family_)),
      abilities_(abilities_for(physical)) {
  vk().GetDeviceQueue(handle_, queue_family_, 0, &queue_);

  const VkSemaphoreTypeCreateInfo timeline{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                           .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo semaphore{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                        .pNext = &timeline};
  check(vk().CreateSemaphore(handle_, &semaphore, nullptr, &passed_), "creating a semaphore");

  const VkPushConstantRange arguments{.stageFlags = VK_SHADER_STAGE_ALL, .size = argument_bytes};
  const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &arguments};
  check(vk().CreatePipelineLayout(handle_, &layout, nullptr, &layout_), "creating a layout");
}

std::shared_ptr<void> VulkanDevice::allocate(std::size_t bytes) {
  return std::make_shared<Memory>(*this, bytes, abilities_.block_bytes);
}

std::unique_ptr<StreamImpl> VulkanDevice::create_stream() {
  return std::make_unique<VulkanStream>(*this);
}

std::unique_ptr<StreamImpl> VulkanDevice::borrow_stream(void* /*native*/) {
  throw Unsupported("a Vulkan stream cannot be borrowed; make one with Stream(device)");
}

std::uint64_t VulkanDevice::submit(VkCommandBuffer commands) {
  const std::scoped_lock lock(queue_mutex_);
  const std::uint64_t ticket = last_ticket_ + 1;
  const VkTimelineSemaphoreSubmitInfo signal{
      .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
      .signalSemaphoreValueCount = 1,
      .pSignalSemaphoreValues = &ticket};
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = &signal,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands,
                          .signalSemaphoreCount = 1,
                          .pSignalSemaphores = &passed_};
  check(vk().QueueSubmit(queue_, 1, &info, nullptr), "submitting work");
  return last_ticket_ = ticket;
}

bool VulkanDevice::has_passed(std::uint64_t ticket) const {
  std::uint64_t passed = 0;
  check(vk().GetSemaphoreCounterValue(handle_, passed_, &passed), "asking how far it has got");
  return passed >= ticket;
}

void VulkanDevice::wait_for(std::uint64_t ticket) const {
  const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = &passed_,
                                 .pValues = &ticket};
  check(vk().WaitSemaphores(handle_, &info, UINT64_MAX), "waiting for its work");
}

}  // namespace peakline::detail::vulkan
