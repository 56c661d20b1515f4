#pragma once

#include <peakline/scene.hpp>

#include "geometry/vulkan/layout.hpp"
#include "runtime/vulkan/pipeline.hpp"

namespace peakline::detail::vulkan {

/// The ray-tracing pipeline of one precision, with its shader binding table.
class Tracer {
 public:
  /// Compiles it at its first use on a device, and keeps it for good.
  [[nodiscard]] static const Tracer& of(VulkanDevice& device, Precision precision);

  Tracer(VulkanDevice& device, Precision precision);

  void launch(VkCommandBuffer commands, const Launch& arguments, std::size_t count) const;

 private:
  void write_table(VulkanStream& stream);

  const VulkanDevice* device_;
  Owned<VkPipeline> pipeline_;
  Allocation table_;
  std::array<VkStridedDeviceAddressRegionKHR, 3> regions_{};  ///< generation, miss, hit
};

}  // namespace peakline::detail::vulkan
