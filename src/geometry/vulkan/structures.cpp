#include "geometry/vulkan/structures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <peakline/error.hpp>

#include "support/arithmetic.hpp"

namespace peakline::detail::vulkan {
namespace {

constexpr std::size_t structure_alignment = 256;

/// What one structure is built from: `count` primitives at `address`.
struct Source {
  VkDeviceAddress address;
  std::uint32_t count;
};

VkAccelerationStructureGeometryKHR geometry_of(VkGeometryTypeKHR type, const Source& source) {
  VkAccelerationStructureGeometryKHR geometry{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, .geometryType = type};
  if (type == VK_GEOMETRY_TYPE_TRIANGLES_KHR) {
    geometry.geometry.triangles = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
        .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
        .vertexData = {source.address},
        .vertexStride = sizeof(Corners::value_type),
        .maxVertex = 3 * source.count - 1,
        .indexType = VK_INDEX_TYPE_NONE_KHR};
  } else if (type == VK_GEOMETRY_TYPE_AABBS_KHR) {
    geometry.geometry.aabbs = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
        .data = {source.address},
        .stride = sizeof(Bounds)};
  } else {
    geometry.geometry.instances = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
        .data = {source.address}};
  }
  return geometry;
}

/// One structure's build, and where its parts lie in the shared buffers.
struct Plan {
  VkAccelerationStructureGeometryKHR geometry;
  VkAccelerationStructureBuildRangeInfoKHR range;
  std::size_t size, offset, scratch_offset;
};

VkAccelerationStructureBuildGeometryInfoKHR build_of(const Plan& plan) {
  return {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
          .type = plan.geometry.geometryType == VK_GEOMETRY_TYPE_INSTANCES_KHR
                      ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                      : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
          .flags = VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR,
          .mode = VK_BUILD_ACCELERATION_STRUCTURE_MODE_BUILD_KHR,
          .geometryCount = 1,
          .pGeometries = &plan.geometry};
}

VkAccelerationStructureBuildSizesInfoKHR sizes_of(const VulkanDevice& device, const Plan& plan) {
  const VkAccelerationStructureBuildGeometryInfoKHR build = build_of(plan);
  VkAccelerationStructureBuildSizesInfoKHR sizes{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
  vk().GetAccelerationStructureBuildSizesKHR(device.handle(),
                                             VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR,
                                             &build, &plan.range.primitiveCount, &sizes);
  return sizes;
}

VkAccelerationStructureKHR add_structure(const VulkanDevice& device, const Plan& plan,
                                         Structures& structures) {
  const VkAccelerationStructureCreateInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
      .buffer = spot_in(structures.memory.bytes).buffer,
      .offset = plan.offset,
      .size = plan.size,
      .type = build_of(plan).type};
  structures.handles.push_back(create(device.handle(), vk().CreateAccelerationStructureKHR,
                                      vk().DestroyAccelerationStructureKHR, info,
                                      "creating a volume's tree"));
  const VkAccelerationStructureDeviceAddressInfoKHR made{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
      .accelerationStructure = structures.handles.back().get()};
  structures.addresses.push_back(
      vk().GetAccelerationStructureDeviceAddressKHR(device.handle(), &made));
  return made.accelerationStructure;
}

Structures build_structures(VulkanStream& stream, VkGeometryTypeKHR type,
                            const std::vector<Source>& sources) {
  const VulkanDevice& device = stream.vulkan_device();
  const auto limits = properties_of<VkPhysicalDeviceAccelerationStructurePropertiesKHR>(
      device.physical(), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_PROPERTIES_KHR);
  const std::size_t scratch_alignment = limits.minAccelerationStructureScratchOffsetAlignment;
  std::vector<Plan> plans;
  std::size_t bytes = 0;
  std::size_t scratch_bytes = 0;
  for (const Source& source : sources) {
    if (source.count > limits.maxPrimitiveCount) {
      throw Unsupported(fmt::format("{} takes at most {} triangles in a volume, not {}",
                                    device.info().id, limits.maxPrimitiveCount, source.count));
    }
    Plan& plan = plans.emplace_back(Plan{.geometry = geometry_of(type, source),
                                         .range = {.primitiveCount = source.count},
                                         .offset = bytes,
                                         .scratch_offset = scratch_bytes});
    const VkAccelerationStructureBuildSizesInfoKHR sizes = sizes_of(device, plan);
    plan.size = sizes.accelerationStructureSize;
    bytes += round_up(plan.size, structure_alignment);
    scratch_bytes += round_up(sizes.buildScratchSize, scratch_alignment);
  }

  Structures structures{.memory = allocate_whole(device, bytes, 1)};
  const Allocation scratch = allocate_whole(device, scratch_bytes, scratch_alignment);
  std::vector<VkAccelerationStructureBuildGeometryInfoKHR> builds;
  std::vector<const VkAccelerationStructureBuildRangeInfoKHR*> ranges;
  for (const Plan& plan : plans) {
    auto& build = builds.emplace_back(build_of(plan));
    build.dstAccelerationStructure = add_structure(device, plan, structures);
    build.scratchData = {spot_in(scratch.bytes).address + plan.scratch_offset};
    ranges.push_back(&plan.range);
  }
  if (!builds.empty()) {
    stream.record([&](VkCommandBuffer commands) {
      vk().CmdBuildAccelerationStructuresKHR(commands, static_cast<std::uint32_t>(builds.size()),
                                             builds.data(), ranges.data());
    });
    stream.synchronize();
  }
  return structures;
}

template <class Primitive>
Forest grow_forest(VulkanStream& stream, VkGeometryTypeKHR type,
                   std::span<const Primitive> primitives, std::span<const std::uint32_t> starts) {
  const Allocation input = upload_whole(stream, primitives);
  std::vector<std::uint32_t> rows;
  std::vector<Source> sources;
  for (std::uint32_t row = 0; row + 1 < starts.size(); ++row) {
    if (const std::uint32_t count = starts[row + 1] - starts[row]; count != 0) {
      rows.push_back(row);
      sources.push_back({spot_in(input.bytes, starts[row] * sizeof(Primitive)).address, count});
    }
  }
  Forest forest{.bottom = build_structures(stream, type, sources)};

  std::vector<VkAccelerationStructureInstanceKHR> instances;
  instances.reserve(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    instances.push_back({.transform = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
                         .instanceCustomIndex = rows[i] & (most_volumes - 1),
                         .mask = 0xFF,
                         .accelerationStructureReference = forest.bottom.addresses[i]});
  }
  const Allocation placed = upload_whole<VkAccelerationStructureInstanceKHR>(stream, instances);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    sources[i] = {spot_in(placed.bytes, i * sizeof instances[i]).address, 1};
  }
  forest.top = build_structures(stream, VK_GEOMETRY_TYPE_INSTANCES_KHR, sources);
  forest.roots.resize(starts.size() - 1);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    forest.roots[rows[i]] = forest.top.addresses[i];
  }
  return forest;
}

}  // namespace

Forest build_forest(VulkanStream& stream, std::span<const Corners> triangles,
                    std::span<const std::uint32_t> starts) {
  return grow_forest(stream, VK_GEOMETRY_TYPE_TRIANGLES_KHR, triangles, starts);
}

Forest build_forest(VulkanStream& stream, std::span<const Bounds> boxes,
                    std::span<const std::uint32_t> starts) {
  return grow_forest(stream, VK_GEOMETRY_TYPE_AABBS_KHR, boxes, starts);
}

}  // namespace peakline::detail::vulkan
