#include "runtime/vulkan/memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <peakline/error.hpp>

#include "support/arithmetic.hpp"
#include "support/units.hpp"

namespace peakline::detail::vulkan {
namespace {

constexpr VkBufferUsageFlags for_copies =
    VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
constexpr VkBufferUsageFlags for_everything =
    for_copies | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
    VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR |
    VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
    VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR;

/// Drivers list the plainest types first, which keeps us out of a GPU's small mappable window.
std::uint32_t memory_type(VkPhysicalDevice device, std::uint32_t allowed, Side side) {
  constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  constexpr VkMemoryPropertyFlags mappable =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const auto preferences =
      side == Side::device ? std::array{local, VkMemoryPropertyFlags{0}}
                           : std::array{mappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, mappable};
  VkPhysicalDeviceMemoryProperties memory{};
  vk().GetPhysicalDeviceMemoryProperties(device, &memory);
  for (const VkMemoryPropertyFlags wanted : preferences) {
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if ((allowed >> type & 1U) != 0 &&
          (memory.memoryTypes[type].propertyFlags & wanted) == wanted) {
        return type;
      }
    }
  }
  throw DeviceError("the Vulkan device has no memory that suits a buffer");
}

}  // namespace

Block make_block(const VulkanDevice& device, std::size_t bytes, Side side) {
  const std::string doing = fmt::format("allocating {} on {}",
                                        format_bytes(static_cast<double>(bytes)), device.info().id);
  VkDevice handle = device.handle();
  Block block{.size = bytes};
  block.buffer =
      create(handle, vk().CreateBuffer, vk().DestroyBuffer,
             VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = bytes,
                                .usage = side == Side::host ? for_copies : for_everything},
             doing);
  VkMemoryRequirements needs{};
  vk().GetBufferMemoryRequirements(handle, block.buffer.get(), &needs);
  const VkMemoryAllocateFlagsInfo with_address{
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
      .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
      .pNext = side == Side::device ? &with_address : nullptr,
      .allocationSize = needs.size,
      .memoryTypeIndex = memory_type(device.physical(), needs.memoryTypeBits, side)};
  block.memory = create(handle, vk().AllocateMemory, vk().FreeMemory, allocation, doing);
  check(vk().BindBufferMemory(handle, block.buffer.get(), block.memory.get(), 0), doing);
  if (side == Side::host) {
    check(vk().MapMemory(handle, block.memory.get(), 0, VK_WHOLE_SIZE, 0, &block.mapped), doing);
  } else {
    const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                         .buffer = block.buffer.get()};
    block.address = vk().GetBufferDeviceAddress(handle, &info);
  }
  return block;
}

Memory::Memory(const VulkanDevice& device, std::size_t bytes, std::size_t block_bytes)
    : device_(&device), block_bytes_(block_bytes) {
  for (std::size_t done = 0; done < bytes; done += block_bytes) {
    blocks_.push_back(make_block(device, std::min(block_bytes, bytes - done), Side::device));
  }
}

Spot Memory::at(std::size_t offset) const {
  const Block& block = blocks_.at(offset / block_bytes_);
  const std::size_t within = offset % block_bytes_;
  return {block.buffer.get(), within, block.address + within, block.size - within};
}

Allocation allocate_whole(const VulkanDevice& device, std::size_t bytes, std::size_t alignment) {
  const std::size_t most =
      properties_of<VkPhysicalDeviceVulkan11Properties>(
          device.physical(), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES)
          .maxMemoryAllocationSize;
  const std::size_t padded = bytes + alignment;
  if (padded > most) {
    throw_out_of_memory(device.info(), static_cast<double>(padded), most);
  }
  auto memory = std::make_shared<Memory>(device, padded, padded);
  const VkDeviceAddress start = memory->at(0).address;
  return {.bytes = {Backend::vulkan, memory.get(), round_up(start, alignment) - start, bytes},
          .owner = std::move(memory)};
}

}  // namespace peakline::detail::vulkan
