#pragma once

#include <mutex>

#include "runtime/backend.hpp"
#include "runtime/vulkan/api.hpp"

namespace peakline::detail::vulkan {

/// Every pipeline takes its arguments as push constants, of which any device has this many bytes.
inline constexpr std::uint32_t argument_bytes = 128;

/// What the back end relies on a device for. Tests lower it, to take the paths of a lesser one.
struct Abilities {
  std::size_t block_bytes;  ///< buffers are split into these
  std::size_t launch_rays;
  bool may_fuse_fma = true;
};

/// A device with one queue, which all its streams share. It is never destroyed.
class VulkanDevice final : public DeviceImpl {
 public:
  VulkanDevice(const DeviceInfo& info, VkPhysicalDevice physical);

  [[nodiscard]] static VulkanDevice& of(const Device& device) {
    return static_cast<VulkanDevice&>(device.impl());
  }

  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes) override;
  [[nodiscard]] std::unique_ptr<StreamImpl> create_stream() override;
  [[nodiscard]] std::unique_ptr<StreamImpl> borrow_stream(void* native) override;

  [[nodiscard]] VkPhysicalDevice physical() const { return physical_; }
  [[nodiscard]] VkDevice handle() const { return handle_; }
  [[nodiscard]] std::uint32_t queue_family() const { return queue_family_; }
  [[nodiscard]] VkPipelineLayout layout() const { return layout_; }
  [[nodiscard]] Abilities& abilities() { return abilities_; }

  /// Gives a ticket, which is passed when these commands and all before them have run.
  [[nodiscard]] std::uint64_t submit(VkCommandBuffer commands);
  [[nodiscard]] bool has_passed(std::uint64_t ticket) const;
  void wait_for(std::uint64_t ticket) const;

 private:
  VkPhysicalDevice physical_;
  std::uint32_t queue_family_;
  VkDevice handle_;
  Abilities abilities_;
  VkPipelineLayout layout_ = nullptr;
  VkSemaphore passed_ = nullptr;

  std::mutex queue_mutex_;
  VkQueue queue_ = nullptr;
  std::uint64_t last_ticket_ = 0;
};

}  // namespace peakline::detail::vulkan
