#pragma once

// Finding things in a checked mesh.

#include <algorithm>
#include <peakline/model.hpp>
#include <span>

namespace peakline::detail {

/// The surface or volume with this id, among ones sorted by id; null if there is none.
template <class Item>
[[nodiscard]] const Item* find_by_id(const std::vector<Item>& items, std::int32_t id) {
  const auto found = std::ranges::lower_bound(items, id, {}, &Item::id);
  return found != items.end() && found->id == id ? &*found : nullptr;
}

/// A volume's place in tables that list the complement first, and then the mesh's volumes.
[[nodiscard]] inline std::size_t volume_slot(const Mesh& mesh, std::int32_t volume) {
  return static_cast<std::size_t>(std::ranges::upper_bound(mesh.volumes, volume, {}, &Volume::id) -
                                  mesh.volumes.begin());
}

[[nodiscard]] inline std::span<const Triangle> triangles_of(const Mesh& mesh,
                                                            const Surface& surface) {
  return std::span(mesh.triangles).subspan(surface.first_triangle, surface.triangle_count);
}

}  // namespace peakline::detail
