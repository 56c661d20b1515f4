#include "runtime/vulkan/pipeline.hpp"

namespace peakline::detail::vulkan {

Shader::Shader(const VulkanDevice& device, VkShaderStageFlagBits kind, Spirv code)
    : module(create(device.handle(), vk().CreateShaderModule, vk().DestroyShaderModule,
                    VkShaderModuleCreateInfo{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                             .codeSize = code.size_bytes(),
                                             .pCode = code.data()},
                    "loading a shader")),
      stage{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = kind,
            .module = module.get(),
            .pName = "main"} {}

Owned<VkPipeline> own_pipeline(const VulkanDevice& device, VkPipeline pipeline) {
  return {pipeline, [handle = device.handle()](VkPipeline made) {
            vk().DestroyPipeline(handle, made, nullptr);
          }};
}

ComputeKernel::ComputeKernel(const VulkanDevice& device, Spirv code) {
  const Shader shader(device, VK_SHADER_STAGE_COMPUTE_BIT, code);
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = shader.stage,
                                         .layout = device.layout()};
  VkPipeline pipeline = nullptr;
  check(vk().CreateComputePipelines(device.handle(), nullptr, 1, &info, nullptr, &pipeline),
        "compiling a compute shader");
  pipeline_ = own_pipeline(device, pipeline);
}

void ComputeKernel::launch(VulkanStream& stream, std::uint32_t groups, const Bytes& memory,
                           std::uint32_t number) const {
  stream.keep(pipeline_);
  stream.keep(memory);
  stream.record([&](VkCommandBuffer commands) {
    vk().CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.get());
    push_arguments(commands, stream.vulkan_device(),
                   std::array<std::uint64_t, 3>{spot_in(memory).address, memory.size, number});
    vk().CmdDispatch(commands, groups, 1, 1);
  });
}

}  // namespace peakline::detail::vulkan
