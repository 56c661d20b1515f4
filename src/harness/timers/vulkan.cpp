#include <peakline/copy.hpp>

#include "harness/timers/timer.hpp"
#include "runtime/vulkan/pipeline.hpp"
#include "shaders/flush_cache_comp.h"

namespace peakline::detail {
namespace vulkan {
namespace {

/// A start and a stop on the device's clock.
class Timestamps {
 public:
  explicit Timestamps(const VulkanDevice& device) : device_(device.handle()) {
    VkQueryPoolCreateInfo info{};
    info.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO;
    info.queryType = VK_QUERY_TYPE_TIMESTAMP;
    info.queryCount = 2;
    pool_ = create(device_, vk().CreateQueryPool, vk().DestroyQueryPool, info, "creating a timer");

    VkPhysicalDeviceProperties properties{};
    vk().GetPhysicalDeviceProperties(device.physical(), &properties);
    tick_seconds_ = 1e-9 * static_cast<double>(properties.limits.timestampPeriod);
    const auto families = list_of<VkQueueFamilyProperties>(
        vk().GetPhysicalDeviceQueueFamilyProperties, device.physical());
    valid_bits_ = UINT64_MAX >> (64 - families.at(device.queue_family()).timestampValidBits);
  }

  void start(VulkanStream& stream) const {
    stream.keep(pool_);
    stream.record([&](VkCommandBuffer commands) {
      vk().CmdResetQueryPool(commands, pool_.get(), 0, 2);
      vk().CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_.get(), 0);
    });
  }

  void stop(VulkanStream& stream) const {
    stream.record([&](VkCommandBuffer commands) {
      vk().CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_.get(), 1);
    });
  }

  [[nodiscard]] double seconds() const {
    std::array<std::uint64_t, 2> ticks{};
    check(vk().GetQueryPoolResults(device_, pool_.get(), 0, 2, sizeof ticks, ticks.data(),
                                   sizeof ticks[0],
                                   VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "reading its clock");
    return tick_seconds_ * static_cast<double>((ticks[1] - ticks[0]) & valid_bits_);
  }

 private:
  VkDevice device_;
  Owned<VkQueryPool> pool_;
  double tick_seconds_ = 0;
  std::uint64_t valid_bits_ = 0;
};

class VulkanTimer final : public Timer {
 public:
  explicit VulkanTimer(const Device& device)
      : timestamps_(VulkanDevice::of(device)),
        flush_(VulkanDevice::of(device), flush_cache_comp),
        filler_(allocate_whole(VulkanDevice::of(device), flush_bytes(device.info()))) {
    Stream stream(device);
    fill(stream, filler_.bytes, 0);
    stream.synchronize();
  }

  void flush_cache(Stream& stream, Lines lines) override {
    constexpr std::uint32_t groups = 4096;
    flush_.launch(VulkanStream::of(stream), groups, filler_.bytes, lines == Lines::dirty ? 1 : 0);
  }

  // Held, the call and both timestamps reach the device as one command buffer.
  Timing time(Stream& stream, const std::function<void(Stream&)>& call, Hold hold) override {
    VulkanStream& queue = VulkanStream::of(stream);
    const Clock::time_point queued = Clock::now();
    if (hold == Hold::yes) {
      queue.hold();
    }
    try {
      timestamps_.start(queue);
      call(stream);
      timestamps_.stop(queue);
    } catch (...) {
      queue.release();
      throw;
    }
    const bool was_held = queue.release();
    stream.synchronize();
    const double wall_seconds = seconds_since(queued);
    return {.device_seconds = timestamps_.seconds(),
            .wall_seconds = wall_seconds,
            .hold_expired = hold == Hold::yes && !was_held};
  }

 private:
  Timestamps timestamps_;
  ComputeKernel flush_;
  Allocation filler_;
};

}  // namespace
}  // namespace vulkan

std::unique_ptr<Timer> make_vulkan_timer(const Device& device) {
  return std::make_unique<vulkan::VulkanTimer>(device);
}

}  // namespace peakline::detail
