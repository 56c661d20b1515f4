#pragma once

#include <peakline/span.hpp>

#include "runtime/vulkan/device.hpp"

namespace peakline::detail::vulkan {

enum class Side : std::uint8_t { device, host };

/// One Vulkan buffer, with an allocation of its own.
struct Block {
  Owned<VkDeviceMemory> memory;
  Owned<VkBuffer> buffer;
  std::size_t size = 0;
  VkDeviceAddress address = 0;  ///< on the device's side
  void* mapped = nullptr;       ///< on the host's side
};

[[nodiscard]] Block make_block(const VulkanDevice& device, std::size_t bytes, Side side);

/// A byte of device memory, and how many lie in its block from there on.
struct Spot {
  VkBuffer buffer;
  std::size_t offset;
  VkDeviceAddress address;
  std::size_t room;
};

/// What a span's handle points to. Drivers limit a buffer's size, so it may be several blocks.
class Memory : public std::enable_shared_from_this<Memory> {
 public:
  Memory(const VulkanDevice& device, std::size_t bytes, std::size_t block_bytes);

  [[nodiscard]] static const Memory& of(const Bytes& bytes) {
    return *static_cast<const Memory*>(bytes.handle);
  }

  [[nodiscard]] const VulkanDevice& device() const { return *device_; }
  [[nodiscard]] Spot at(std::size_t offset) const;

 private:
  const VulkanDevice* device_;
  std::size_t block_bytes_;
  std::vector<Block> blocks_;
};

[[nodiscard]] inline Spot spot_in(const Bytes& bytes, std::size_t offset = 0) {
  return Memory::of(bytes).at(bytes.offset + offset);
}

/// Memory in one block, which a shader can reach from one address. That is a multiple of
/// `alignment`.
[[nodiscard]] Allocation allocate_whole(const VulkanDevice& device, std::size_t bytes,
                                        std::size_t alignment = 16);

}  // namespace peakline::detail::vulkan
