#include "geometry/queries/leaves.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/cpu/threads.hpp"

namespace peakline::detail {
namespace {

Box box_of(const StoredFacet<float>& facet) {
  constexpr float rounding = 0x1p-23F;  // more than a coordinate within [-1, 1] has suffered
  Box box;
  const auto& [x, y, z] = facet.axes;
  for (std::size_t corner = 0; corner < 3; ++corner) {
    const Float4 at{x.corners[corner], y.corners[corner], z.corners[corner], 0};
    box.add({.low = at - rounding, .high = at + rounding});
  }
  return box;
}

/// Some of a surface's triangles. Each is a leaf of the volumes on its two sides.
struct Patch {
  std::size_t first_triangle = 0;
  std::size_t count = 0;
  std::array<std::size_t, 2> trees{};   ///< forward and reverse
  std::array<std::size_t, 2> places{};  ///< in those
  Box bounds;
};

/// Adds their leaves to the trees' `sizes`.
std::vector<Patch> cut_into_patches(const Mesh& mesh, std::span<const rays::Row> volumes,
                                    std::vector<std::size_t>& sizes) {
  constexpr std::size_t largest_patch = 8192;
  const auto tree_of = [&](std::int32_t volume) {
    return static_cast<std::size_t>(std::ranges::lower_bound(volumes, volume, {}, &rays::Row::id) -
                                    volumes.begin());
  };
  std::vector<Patch> patches;
  for (const Surface& surface : mesh.surfaces) {
    for (std::size_t done = 0; done < surface.triangle_count; done += largest_patch) {
      Patch& patch = patches.emplace_back();
      patch.first_triangle = surface.first_triangle + done;
      patch.count = std::min(largest_patch, surface.triangle_count - done);
      patch.trees = {tree_of(surface.forward_volume), tree_of(surface.reverse_volume)};
      for (std::size_t side = 0; side < 2; ++side) {
        std::size_t& size = sizes[patch.trees[side]];
        patch.places[side] = std::exchange(size, size + patch.count);
      }
    }
  }
  return patches;
}

}  // namespace

Leaves make_leaves(const Mesh& mesh, const StoredFacet<float>* facets,
                   std::span<const rays::Row> volumes) {
  std::vector<std::size_t> sizes(volumes.size());
  std::vector<Patch> patches = cut_into_patches(mesh, volumes, sizes);
  sizes.push_back(mesh.triangles.size());
  Leaves leaves{.on_host = {Device("cpu"), 3 * mesh.triangles.size() + volumes.size()},
                .trees = {}};
  Leaf* rest = leaves.on_host.data();
  for (const std::size_t size : sizes) {
    leaves.trees.emplace_back(std::exchange(rest, rest + size), size);
  }

  for_each_in_turn(patches.size(), [&](std::size_t turn) {
    Patch& patch = patches[turn];
    Box bounds;
    for (std::size_t in_patch = 0; in_patch < patch.count; ++in_patch) {
      const std::size_t index = patch.first_triangle + in_patch;
      const Box box = box_of(facets[index]);
      const std::uint32_t child = static_cast<std::uint32_t>(index) | rays::leaf_bit;
      leaves.trees.back()[index] = {box, child};
      leaves.trees[patch.trees[0]][patch.places[0] + in_patch] = {box, child};
      leaves.trees[patch.trees[1]][patch.places[1] + in_patch] = {box, child | rays::reversed_bit};
      bounds.add(box);
    }
    patch.bounds = bounds;
  });

  std::vector<Box> bounds(volumes.size());
  for (const Patch& patch : patches) {
    for (const std::size_t tree : patch.trees) {
      bounds[tree].add(patch.bounds);
    }
  }
  std::size_t bounded = 0;
  for (std::uint32_t row = 1; row < volumes.size(); ++row) {
    if (sizes[row] != 0) {
      rest[bounded++] = {bounds[row], row | rays::leaf_bit};
    }
  }
  leaves.trees.emplace_back(rest, bounded);
  return leaves;
}

}  // namespace peakline::detail
