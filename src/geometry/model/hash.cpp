#include <fmt/format.h>

#include <bit>

#include "geometry/model/lookup.hpp"
#include "geometry/model/mix.hpp"
#include "geometry/model/steps.hpp"

namespace peakline::detail {

// Corners count by their position, since formats number the same vertices differently.
std::string hash_geometry(const Mesh& mesh) {
  std::uint64_t hash = mix_into(0, mesh.volumes.size());
  for (const Volume& volume : mesh.volumes) {
    hash = mix_into(hash, static_cast<std::uint64_t>(volume.id));
  }
  for (const Surface& surface : mesh.surfaces) {
    for (const std::int32_t id : {surface.id, surface.forward_volume, surface.reverse_volume}) {
      hash = mix_into(hash, static_cast<std::uint64_t>(id));
    }
    hash = mix_into(hash, surface.triangle_count);
    for (const Triangle& triangle : triangles_of(mesh, surface)) {
      for (const std::uint32_t vertex : triangle) {
        const auto [x, y, z] = mesh.vertices[vertex];
        for (const double coordinate : {x, y, z}) {
          hash = mix_into(hash, std::bit_cast<std::uint64_t>(coordinate + 0.0));  // -0 becomes 0
        }
      }
    }
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace peakline::detail
