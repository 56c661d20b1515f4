#include "runtime/vulkan/stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <peakline/error.hpp>

namespace peakline::detail::vulkan {
namespace {

constexpr std::size_t largest_staging = std::size_t{32} << 20U;

/// The streams share a queue, so work that is queued later already waits for it.
class TicketMarker final : public Marker {
 public:
  TicketMarker(const VulkanDevice& device, std::uint64_t ticket)
      : device_(&device), ticket_(ticket) {}

  bool has_passed() override { return device_->has_passed(ticket_); }
  void wait() override { device_->wait_for(ticket_); }

 private:
  const VulkanDevice* device_;
  std::uint64_t ticket_;
};

void make_writes_visible(VkCommandBuffer commands, VkPipelineStageFlags to, VkAccessFlags access) {
  const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                .dstAccessMask = access};
  vk().CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, to, 0, 1, &barrier, 0,
                          nullptr, 0, nullptr);
}

void copy_between(VkCommandBuffer commands, const Spot& from, const Spot& to, std::size_t bytes) {
  const VkBufferCopy region{.srcOffset = from.offset, .dstOffset = to.offset, .size = bytes};
  vk().CmdCopyBuffer(commands, from.buffer, to.buffer, 1, &region);
}

Spot start_of(const Block& block) { return {block.buffer.get(), 0, block.address, block.size}; }

/// Calls `visit(spot, bytes before it, size)` for parts that each lie in one block.
template <class Visit>
void for_each_part(const Bytes& bytes, std::size_t largest, const Visit& visit) {
  for (std::size_t done = 0; done < bytes.size;) {
    const Spot spot = spot_in(bytes, done);
    const std::size_t size = std::min({spot.room, largest, bytes.size - done});
    visit(spot, done, size);
    done += size;
  }
}

}  // namespace

VulkanStream::VulkanStream(VulkanDevice& device)
    : StreamImpl(device),
      pool_(create(device.handle(), vk().CreateCommandPool, vk().DestroyCommandPool,
                   VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                           .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                           .queueFamilyIndex = device.queue_family()},
                   "creating a stream")) {}

VulkanStream::~VulkanStream() {
  try {
    synchronize();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a lost device runs nothing
  }
}

void VulkanStream::recycle() {
  while (!running_.empty() && vulkan_device().has_passed(running_.front().ticket)) {
    spare_.push_back(running_.front().commands);
    running_.pop_front();
  }
}

void VulkanStream::begin() {
  recycle();
  VkCommandBuffer commands = nullptr;
  if (spare_.empty()) {
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool_.get(),
                                           .commandBufferCount = 1};
    check(vk().AllocateCommandBuffers(vulkan_device().handle(), &info, &commands), "queueing work");
  } else {
    commands = spare_.back();
    spare_.pop_back();
  }
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vk().BeginCommandBuffer(commands, &info), "queueing work");
  open_.commands = commands;
}

void VulkanStream::record(const std::function<void(VkCommandBuffer)>& write) {
  if (open_.commands == nullptr) {
    begin();
  }
  make_writes_visible(open_.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                      VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
  write(open_.commands);
  if (!is_held_) {
    release();
  }
}

bool VulkanStream::release() {
  if (open_.commands != nullptr) {
    Submission closed = std::exchange(open_, {});
    check(vk().EndCommandBuffer(closed.commands), "queueing work");
    last_ticket_ = closed.ticket = vulkan_device().submit(closed.commands);
    running_.push_back(std::move(closed));
  }
  return is_held_.exchange(false);
}

void VulkanStream::keep(const Bytes& used) {
  if (used.size == 0) {
    return;
  }
  const Memory& memory = Memory::of(used);
  if (&memory.device() != &vulkan_device()) {
    throw InvalidArgument(fmt::format("the stream is on {}, but a span views memory of {}",
                                      device().info().id, memory.device().info().id));
  }
  keep(memory.shared_from_this());
}

void VulkanStream::synchronize() {
  release();
  vulkan_device().wait_for(last_ticket_);
  recycle();
}

std::unique_ptr<Marker> VulkanStream::mark() {
  return is_held_ ? nullptr : std::make_unique<TicketMarker>(vulkan_device(), last_ticket_);
}

const Block& VulkanStream::staging_for(std::size_t bytes) {
  const std::size_t wanted = std::bit_ceil(std::min(bytes, largest_staging));
  if (staging_.size < wanted) {
    staging_ = make_block(vulkan_device(), wanted, Side::host);
  }
  return staging_;
}

void VulkanStream::upload(const void* from, const Bytes& to) {
  keep(to);
  const Block& staging = staging_for(to.size);
  for_each_part(to, staging.size, [&](const Spot& spot, std::size_t done, std::size_t size) {
    std::memcpy(staging.mapped, static_cast<const std::byte*>(from) + done, size);
    record(
        [&](VkCommandBuffer commands) { copy_between(commands, start_of(staging), spot, size); });
    synchronize();
  });
}

void VulkanStream::download(const Bytes& from, void* to) {
  keep(from);
  const Block& staging = staging_for(from.size);
  for_each_part(from, staging.size, [&](const Spot& spot, std::size_t done, std::size_t size) {
    record([&](VkCommandBuffer commands) {
      copy_between(commands, spot, start_of(staging), size);
      make_writes_visible(commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    });
    synchronize();
    std::memcpy(static_cast<std::byte*>(to) + done, staging.mapped, size);
  });
}

void VulkanStream::copy(const Bytes& from, const Bytes& to) {
  keep(from);
  keep(to);
  record([&](VkCommandBuffer commands) {
    for (std::size_t done = 0; done < to.size;) {
      const Spot source = spot_in(from, done);
      const Spot target = spot_in(to, done);
      const std::size_t size = std::min({source.room, target.room, to.size - done});
      copy_between(commands, source, target, size);
      done += size;
    }
  });
}

void VulkanStream::fill(const Bytes& to, std::uint8_t value) {
  // Vulkan fills whole words, so the bytes on either side of those are copied from a filled one.
  constexpr std::size_t word = 4;
  const std::size_t head = std::min(to.size, (word - to.offset % word) % word);
  const std::size_t tail = (to.size - head) % word;
  const Span<std::byte> all(to);
  const auto fill_words = [&](const Bytes& words) {
    keep(words);
    record([&](VkCommandBuffer commands) {
      for_each_part(words, words.size, [&](const Spot& spot, std::size_t, std::size_t size) {
        vk().CmdFillBuffer(commands, spot.buffer, spot.offset, size, value * 0x01010101U);
      });
    });
  };
  fill_words(all.subspan(head, to.size - head - tail).bytes());
  if (head + tail != 0) {
    const Allocation filled = allocate_whole(vulkan_device(), word);
    fill_words(filled.bytes);
    copy(filled.bytes, all.subspan(0, head).bytes());
    copy(filled.bytes, all.subspan(to.size - tail, tail).bytes());
  }
}

}  // namespace peakline::detail::vulkan
