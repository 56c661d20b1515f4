// Splits a batch into launches, in each of which every array lies in one block of memory.

#include <algorithm>

#include "geometry/queries/batch.hpp"
#include "geometry/vulkan/scene.hpp"
#include "geometry/vulkan/tracer.hpp"

namespace peakline::detail {
namespace vulkan {
namespace {

/// One of a batch's arrays.
struct Column {
  Bytes bytes;
  std::uint64_t Launch::* address;
};

Launch common_arguments(const SceneData& scene, const BatchCall& call) {
  const Trees& trees = *scene.vulkan_trees;
  return {.trees = spot_in(trees.table.bytes).address,
          .facets = spot_in(trees.facets.bytes).address,
          .centre = scene.view.centre,
          .scale = scene.view.scale,
          .limit = call.options.limit,
          .volume = call.volume.all,
          .tree_count = static_cast<std::uint32_t>(trees.table.bytes.size / sizeof(Tree)),
          .history_length = call.history_length(),
          .orientation = static_cast<std::uint32_t>(call.options.orientation),
          .any_will_do = call.query == rays::query_occluded ? 1U : 0U};
}

std::vector<Column> columns_of(const BatchCall& call) {
  std::vector<Column> columns{{call.inputs.bytes(), &Launch::rays},
                              {call.volume.each.bytes(), &Launch::volumes},
                              {call.options.limits.bytes(), &Launch::limits},
                              {call.options.history.bytes(), &Launch::history},
                              {call.answers, &Launch::answers}};
  std::erase_if(columns, [](const Column& column) { return column.bytes.size == 0; });
  return columns;
}

}  // namespace
}  // namespace vulkan

void answer_vulkan(Stream& stream, const SceneData& scene, const BatchCall& call) {
  using namespace vulkan;
  VulkanStream& queue = VulkanStream::of(stream);
  VulkanDevice& device = queue.vulkan_device();
  const Tracer& tracer = Tracer::of(device, call.options.precision);
  const std::vector<Column> columns = columns_of(call);
  Launch launch = common_arguments(scene, call);
  for (std::size_t first = 0; first < call.count;) {
    std::size_t count = std::min(call.count - first, device.abilities().launch_rays);
    std::vector<Allocation> joined;
    for (const Column& column : columns) {
      const std::size_t each = column.bytes.size / call.count;
      Spot spot = spot_in(column.bytes, first * each);
      // A ray or its history can lie across two blocks. An answer cannot: its size divides theirs.
      if (spot.room < each) {
        const Bytes whole = joined.emplace_back(allocate_whole(device, each)).bytes;
        queue.copy(Span<std::byte>(column.bytes).subspan(first * each, each).bytes(), whole);
        spot = {.address = spot_in(whole).address, .room = each};
      }
      launch.*column.address = spot.address;
      count = std::min(count, spot.room / each);
    }
    queue.record([&](VkCommandBuffer commands) {
      queue.keep(scene.vulkan_trees);
      std::ranges::for_each(columns, [&](const Column& column) { queue.keep(column.bytes); });
      std::ranges::for_each(joined, [&](const Allocation& copy) { queue.keep(copy.owner); });
      tracer.launch(commands, launch, count);
    });
    first += count;
  }
}

}  // namespace peakline::detail
