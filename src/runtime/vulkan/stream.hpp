#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <peakline/stream.hpp>

#include "runtime/vulkan/memory.hpp"

namespace peakline::detail::vulkan {

class VulkanStream final : public StreamImpl {
 public:
  explicit VulkanStream(VulkanDevice& device);
  ~VulkanStream() override;

  [[nodiscard]] static VulkanStream& of(Stream& stream) {
    return static_cast<VulkanStream&>(stream.impl());
  }

  [[nodiscard]] void* native() const override { return nullptr; }
  void synchronize() override;
  void upload(const void* from, const Bytes& to) override;
  void download(const Bytes& from, void* to) override;
  void copy(const Bytes& from, const Bytes& to) override;
  void fill(const Bytes& to, std::uint8_t value) override;
  [[nodiscard]] std::unique_ptr<Marker> mark() override;
  [[nodiscard]] std::size_t scratch_bytes() const override { return 0; }

  [[nodiscard]] VulkanDevice& vulkan_device() const { return static_cast<VulkanDevice&>(device()); }

  /// Queues what `write` records, to start when all earlier work has ended.
  void record(const std::function<void(VkCommandBuffer)>& write);

  /// Keeps something alive until the commands that are recorded next, or now, have run.
  void keep(std::shared_ptr<const void> used) { open_.used.push_back(std::move(used)); }

  /// Throws InvalidArgument for memory of another device.
  void keep(const Bytes& used);

  /// Gathers commands without submitting them, until `release` or the next wait.
  void hold() { is_held_ = true; }

  /// Returns whether the stream was still held.
  bool release();

 private:
  struct Submission {
    VkCommandBuffer commands = nullptr;
    std::vector<std::shared_ptr<const void>> used;
    std::uint64_t ticket = 0;
  };

  void release_scratch() override {}
  void recycle();
  void begin();
  const Block& staging_for(std::size_t bytes);

  Owned<VkCommandPool> pool_;
  std::vector<VkCommandBuffer> spare_;
  Submission open_;
  std::deque<Submission> running_;
  std::atomic<std::uint64_t> last_ticket_ = 0;
  std::atomic<bool> is_held_ = false;
  Block staging_;
};

}  // namespace peakline::detail::vulkan
