#pragma once

// The acceleration structures that the driver builds.

#include <span>

#include "runtime/vulkan/stream.hpp"

namespace peakline::detail::vulkan {

/// An instance has 24 bits for its row.
inline constexpr std::uint32_t most_volumes = 1U << 24U;

/// A triangle's corners or box, as the driver reads them.
using Corners = std::array<std::array<float, 3>, 3>;
using Bounds = VkAabbPositionsKHR;

/// Structures that share one buffer.
struct Structures {
  Allocation memory;
  std::vector<Owned<VkAccelerationStructureKHR>> handles;
  std::vector<VkDeviceAddress> addresses;
};

/// A structure to trace for each volume. Each holds one instance, whose custom index is its row.
struct Forest {
  Structures bottom;
  Structures top;
  std::vector<VkDeviceAddress> roots;  ///< zero for a volume with no primitives

  [[nodiscard]] std::size_t size_bytes() const {
    return bottom.memory.bytes.size + top.memory.bytes.size;
  }
};

/// The volume in row r has the primitives from `starts[r]` to `starts[r + 1]`. These wait for the
/// device.
[[nodiscard]] Forest build_forest(VulkanStream& stream, std::span<const Corners> triangles,
                                  std::span<const std::uint32_t> starts);
[[nodiscard]] Forest build_forest(VulkanStream& stream, std::span<const Bounds> boxes,
                                  std::span<const std::uint32_t> starts);

template <class T>
[[nodiscard]] Allocation upload_whole(VulkanStream& stream, std::span<const T> values,
                                      std::size_t alignment = 16) {
  Allocation copy = allocate_whole(stream.vulkan_device(), values.size_bytes(), alignment);
  stream.upload(values.data(), copy.bytes);
  return copy;
}

}  // namespace peakline::detail::vulkan
