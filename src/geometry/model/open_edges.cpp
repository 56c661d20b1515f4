#include <algorithm>
#include <utility>

#include "geometry/model/edge_table.hpp"
#include "geometry/model/lookup.hpp"
#include "geometry/model/steps.hpp"

namespace peakline::detail {
namespace {

/// The slots of the volumes on a triangle's two sides.
struct Sides {
  std::uint32_t forward;
  std::uint32_t reverse;
};

std::vector<Sides> sides_of_triangles(const Mesh& mesh) {
  std::vector<Sides> sides(mesh.triangles.size());
  for (const Surface& surface : mesh.surfaces) {
    std::fill_n(sides.data() + surface.first_triangle, surface.triangle_count,
                Sides{static_cast<std::uint32_t>(volume_slot(mesh, surface.forward_volume)),
                      static_cast<std::uint32_t>(volume_slot(mesh, surface.reverse_volume))});
  }
  return sides;
}

}  // namespace

OpenEdges find_open_edges(const Mesh& mesh) {
  const std::vector<Sides> sides = sides_of_triangles(mesh);
  OpenEdges open{std::vector<std::size_t>(mesh.volumes.size() + 1), {}};
  std::vector<bool> is_end(mesh.vertices.size());
  std::vector<std::int64_t> balance(open.counts.size());  // all zero between edges

  EdgeTable(mesh).for_each_edge([&](std::uint32_t low, std::span<const EdgeUse> uses) {
    for (const EdgeUse& use : uses) {
      const int direction = use.ascends ? 1 : -1;
      balance[sides[use.triangle].forward] += direction;
      balance[sides[use.triangle].reverse] -= direction;
    }
    for (const EdgeUse& use : uses) {
      for (const std::uint32_t slot : {sides[use.triangle].forward, sides[use.triangle].reverse}) {
        if (std::exchange(balance[slot], 0) != 0) {
          ++open.counts[slot];
          is_end[low] = true;
          is_end[use.high_vertex] = true;
        }
      }
    }
  });

  for (std::uint32_t vertex = 0; vertex < is_end.size(); ++vertex) {
    if (is_end[vertex]) {
      open.ends.push_back(vertex);
    }
  }
  return open;
}

}  // namespace peakline::detail
