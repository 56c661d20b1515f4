#pragma once

#include <span>

#include "runtime/vulkan/stream.hpp"

namespace peakline::detail::vulkan {

using Spirv = std::span<const std::uint32_t>;

/// One stage of a pipeline that is about to be made.
struct Shader {
  Shader(const VulkanDevice& device, VkShaderStageFlagBits kind, Spirv code);

  Owned<VkShaderModule> module;
  VkPipelineShaderStageCreateInfo stage;
};

[[nodiscard]] Owned<VkPipeline> own_pipeline(const VulkanDevice& device, VkPipeline pipeline);

template <class Arguments>
void push_arguments(VkCommandBuffer commands, const VulkanDevice& device,
                    const Arguments& arguments) {
  static_assert(sizeof arguments <= argument_bytes);
  vk().CmdPushConstants(commands, device.layout(), VK_SHADER_STAGE_ALL, 0, sizeof arguments,
                        &arguments);
}

/// A compute shader whose arguments are the address and size of some memory, and one number.
class ComputeKernel {
 public:
  ComputeKernel(const VulkanDevice& device, Spirv code);

  /// `memory` lies in one block.
  void launch(VulkanStream& stream, std::uint32_t groups, const Bytes& memory,
              std::uint32_t number = 0) const;

 private:
  Owned<VkPipeline> pipeline_;
};

}  // namespace peakline::detail::vulkan
