#include "geometry/vulkan/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <peakline/cpu.hpp>
#include <peakline/error.hpp>

#include "geometry/vulkan/layout.hpp"

namespace peakline::detail {
namespace vulkan {
namespace {

/// In the frame. A ray starts within 4 of its centre, so rounding it to f32 moves it by less than
/// 2^-20 inside the model; the rest is for the device's own box test.
constexpr float box_padding = 0x1p-18F;

/// Every triangle twice, once for the volume on each side.
struct Boundaries {
  std::vector<std::uint32_t> starts;  ///< of each row's facets, and their end
  std::vector<Facet> facets;
};

Boundaries boundaries_of(const Mesh& mesh, const std::vector<Tree>& table) {
  const auto row_of = [&](std::int32_t volume) {
    return static_cast<std::size_t>(std::ranges::lower_bound(table, volume, {}, &Tree::volume) -
                                    table.begin());
  };
  std::vector<std::uint32_t> starts(table.size() + 1);
  for (const Surface& surface : mesh.surfaces) {
    for (const std::int32_t volume : {surface.forward_volume, surface.reverse_volume}) {
      starts[row_of(volume) + 1] += static_cast<std::uint32_t>(surface.triangle_count);
    }
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  std::vector<Facet> facets(starts.back());
  std::vector<std::uint32_t> ends = starts;
  const auto add_side = [&](const Surface& surface, std::int32_t volume, std::uint32_t reversed) {
    std::uint32_t& end = ends[row_of(volume)];
    for (std::size_t i = 0; i < surface.triangle_count; ++i) {
      const auto triangle = static_cast<std::uint32_t>(surface.first_triangle + i);
      const auto [a, b, c] = mesh.triangles[triangle];
      facets[end++] = {.corners = {mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]},
                       .leaf = triangle | reversed,
                       .surface = surface.id};
    }
  };
  for (const Surface& surface : mesh.surfaces) {
    add_side(surface, surface.forward_volume, 0);
    add_side(surface, surface.reverse_volume, rays::reversed_bit);
  }
  return {.starts = std::move(starts), .facets = std::move(facets)};
}

/// In the frame, and wound so that the normal points out of the volume.
Corners outward_corners(const Facet& facet, const rays::SceneView& frame) {
  const auto in_frame = [&](const Vec3& at) {
    return std::array{static_cast<float>((at.x - frame.centre.x) * frame.scale),
                      static_cast<float>((at.y - frame.centre.y) * frame.scale),
                      static_cast<float>((at.z - frame.centre.z) * frame.scale)};
  };
  const bool is_reversed = (facet.leaf & rays::reversed_bit) != 0;
  return {in_frame(facet.corners[0]), in_frame(facet.corners[is_reversed ? 2 : 1]),
          in_frame(facet.corners[is_reversed ? 1 : 2])};
}

Bounds padded_box(const Corners& corners) {
  const auto& [a, b, c] = corners;
  const auto low = [&](std::size_t i) { return std::min({a[i], b[i], c[i]}) - box_padding; };
  const auto high = [&](std::size_t i) { return std::max({a[i], b[i], c[i]}) + box_padding; };
  return {low(0), low(1), low(2), high(0), high(1), high(2)};
}

}  // namespace
}  // namespace vulkan

void build_vulkan_trees(SceneData& scene) {
  using namespace vulkan;
  const Mesh& mesh = scene.model.mesh();
  if (mesh.volumes.size() >= most_volumes) {
    throw Unsupported(fmt::format("a scene on Vulkan takes fewer than {} volumes, not {}",
                                  most_volumes, mesh.volumes.size()));
  }
  std::vector<Tree> table{{.volume = complement}};
  for (const Volume& volume : mesh.volumes) {
    table.push_back({.volume = volume.id});
  }
  const Boundaries all = boundaries_of(mesh, table);
  std::vector<Corners> triangles(all.facets.size());
  std::vector<Bounds> boxes(all.facets.size());
  cpu::parallel_for(all.facets.size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      triangles[i] = outward_corners(all.facets[i], scene.view);
      boxes[i] = padded_box(triangles[i]);
    }
  });

  VulkanStream stream(VulkanDevice::of(scene.device));
  Trees trees{.of_boxes = build_forest(stream, boxes, all.starts),
              .of_triangles = build_forest(stream, triangles, all.starts),
              .facets = upload_whole<Facet>(stream, all.facets)};
  for (std::size_t row = 0; row < table.size(); ++row) {
    table[row].boxes = trees.of_boxes.roots[row];
    table[row].triangles = trees.of_triangles.roots[row];
    table[row].first_facet = all.starts[row];
  }
  trees.table = upload_whole<Tree>(stream, table);
  scene.vulkan_bytes = trees.of_boxes.size_bytes() + trees.of_triangles.size_bytes() +
                       trees.facets.bytes.size + trees.table.bytes.size;
  scene.vulkan_trees = std::make_shared<const Trees>(std::move(trees));
}

}  // namespace peakline::detail
