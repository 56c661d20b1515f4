#pragma once

#include <peakline/buffer.hpp>
#include <span>
#include <vector>

#include "geometry/queries/box.hpp"
#include "geometry/queries/scene_data.hpp"

namespace peakline::detail {

/// What a scene's trees are built over: a tree for each row of its volumes, then one of all the
/// triangles, then one of the volumes.
struct Leaves {
  Buffer<Leaf> on_host;
  std::vector<std::span<Leaf>> trees;
};

/// On all threads. `facets` are the mesh's triangles in the scene's frame.
[[nodiscard]] Leaves make_leaves(const Mesh& mesh, const StoredFacet<float>* facets,
                                 std::span<const rays::Row> volumes);

}  // namespace peakline::detail
