#include "geometry/vulkan/tracer.hpp"

#include <map>
#include <mutex>
#include <tuple>

#include "geometry/vulkan/structures.hpp"
#include "shaders/fire_f32_rahit.h"
#include "shaders/fire_f32_rchit.h"
#include "shaders/fire_f32_rgen.h"
#include "shaders/fire_f32_rmiss.h"
#include "shaders/fire_f64_rahit.h"
#include "shaders/fire_f64_rgen.h"
#include "shaders/fire_f64_rint.h"
#include "shaders/fire_f64_rmiss.h"
#include "shaders/probe_fma_comp.h"
#include "support/arithmetic.hpp"

namespace peakline::detail::vulkan {
namespace {

/// Vulkan lets a driver round the product of an fma.
bool has_fused_fma(VulkanStream& stream) {
  if (!stream.vulkan_device().abilities().may_fuse_fma) {
    return false;
  }
  std::array<double, 3> terms{1 + 0x1p-30, 1 - 0x1p-30, -1};
  const Allocation memory = upload_whole<double>(stream, terms);
  ComputeKernel(stream.vulkan_device(), probe_fma_comp).launch(stream, 1, memory.bytes);
  stream.download(memory.bytes, terms.data());
  return terms[2] == -0x1p-60;
}

/// Generation, miss, any hit, and last the one that only this precision has.
std::array<Shader, 4> shaders_for(const VulkanDevice& device, Precision precision) {
  if (precision == Precision::f64) {
    return {{{device, VK_SHADER_STAGE_RAYGEN_BIT_KHR, fire_f64_rgen},
             {device, VK_SHADER_STAGE_MISS_BIT_KHR, fire_f64_rmiss},
             {device, VK_SHADER_STAGE_ANY_HIT_BIT_KHR, fire_f64_rahit},
             {device, VK_SHADER_STAGE_INTERSECTION_BIT_KHR, fire_f64_rint}}};
  }
  return {{{device, VK_SHADER_STAGE_RAYGEN_BIT_KHR, fire_f32_rgen},
           {device, VK_SHADER_STAGE_MISS_BIT_KHR, fire_f32_rmiss},
           {device, VK_SHADER_STAGE_ANY_HIT_BIT_KHR, fire_f32_rahit},
           {device, VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, fire_f32_rchit}}};
}

std::array<VkRayTracingShaderGroupCreateInfoKHR, 3> groups_for(Precision precision) {
  std::array<VkRayTracingShaderGroupCreateInfoKHR, 3> groups{};
  groups.fill({.sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
               .type = VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
               .generalShader = VK_SHADER_UNUSED_KHR,
               .closestHitShader = VK_SHADER_UNUSED_KHR,
               .anyHitShader = VK_SHADER_UNUSED_KHR,
               .intersectionShader = VK_SHADER_UNUSED_KHR});
  auto& [generation, miss, hit] = groups;
  generation.generalShader = 0;
  miss.generalShader = 1;
  hit.anyHitShader = 2;
  if (precision == Precision::f64) {
    hit.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR;
    hit.intersectionShader = 3;
  } else {
    hit.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR;
    hit.closestHitShader = 3;
  }
  return groups;
}

Owned<VkPipeline> compile_tracer(VulkanStream& stream, Precision precision) {
  const VulkanDevice& device = stream.vulkan_device();
  const VkBool32 is_fused = precision == Precision::f32 || has_fused_fma(stream) ? 1 : 0;
  const VkSpecializationMapEntry entry{.size = sizeof is_fused};
  const VkSpecializationInfo constants{
      .mapEntryCount = 1, .pMapEntries = &entry, .dataSize = sizeof is_fused, .pData = &is_fused};
  const std::array shaders = shaders_for(device, precision);
  std::array stages{shaders[0].stage, shaders[1].stage, shaders[2].stage, shaders[3].stage};
  for (VkPipelineShaderStageCreateInfo& stage : stages) {
    stage.pSpecializationInfo = &constants;
  }
  const std::array groups = groups_for(precision);
  const VkRayTracingPipelineCreateInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
      .stageCount = stages.size(),
      .pStages = stages.data(),
      .groupCount = groups.size(),
      .pGroups = groups.data(),
      .maxPipelineRayRecursionDepth = 1,
      .layout = device.layout()};
  VkPipeline pipeline = nullptr;
  check(vk().CreateRayTracingPipelinesKHR(device.handle(), nullptr, nullptr, 1, &info, nullptr,
                                          &pipeline),
        "compiling the ray-tracing shaders");
  return own_pipeline(device, pipeline);
}

}  // namespace

const Tracer& Tracer::of(VulkanDevice& device, Precision precision) {
  static std::mutex mutex;
  // Never destroyed: at exit a driver may have shut down before us.
  static auto& made = *new std::map<std::tuple<const VulkanDevice*, Precision, bool>, Tracer>;
  const std::scoped_lock lock(mutex);
  return made.try_emplace({&device, precision, device.abilities().may_fuse_fma}, device, precision)
      .first->second;
}

Tracer::Tracer(VulkanDevice& device, Precision precision) : device_(&device) {
  VulkanStream stream(device);
  pipeline_ = compile_tracer(stream, precision);
  write_table(stream);
}

void Tracer::write_table(VulkanStream& stream) {
  const auto rules = properties_of<VkPhysicalDeviceRayTracingPipelinePropertiesKHR>(
      device_->physical(), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR);
  const std::size_t stride =
      round_up(rules.shaderGroupHandleSize, rules.shaderGroupHandleAlignment);
  const std::size_t spacing = round_up(stride, rules.shaderGroupBaseAlignment);
  std::vector<std::byte> handles(regions_.size() * spacing);
  for (std::uint32_t group = 0; group < regions_.size(); ++group) {
    check(vk().GetRayTracingShaderGroupHandlesKHR(device_->handle(), pipeline_.get(), group, 1,
                                                  rules.shaderGroupHandleSize,
                                                  &handles[group * spacing]),
          "reading the shaders' handles");
  }
  table_ = upload_whole<std::byte>(stream, handles, rules.shaderGroupBaseAlignment);
  for (std::size_t group = 0; group < regions_.size(); ++group) {
    regions_[group] = {spot_in(table_.bytes, group * spacing).address, stride, stride};
  }
}

void Tracer::launch(VkCommandBuffer commands, const Launch& arguments, std::size_t count) const {
  const auto& [generation, miss, hit] = regions_;
  const VkStridedDeviceAddressRegionKHR no_callables{};
  vk().CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline_.get());
  push_arguments(commands, *device_, arguments);
  vk().CmdTraceRaysKHR(commands, &generation, &miss, &hit, &no_callables,
                       static_cast<std::uint32_t>(count), 1, 1);
}

}  // namespace peakline::detail::vulkan
