#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <peakline/error.hpp>

#include "geometry/model/lookup.hpp"
#include "geometry/model/steps.hpp"

namespace peakline::detail {
namespace {

void check_vertices(const std::vector<Vec3>& vertices) {
  for (std::size_t index = 0; index < vertices.size(); ++index) {
    if (const std::string fault = fault_in_vertex(vertices[index]); !fault.empty()) {
      throw InvalidArgument(fmt::format("vertex {}: {}", index, fault));
    }
  }
}

void check_triangles(const Mesh& mesh) {
  for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
    const std::uint32_t vertex = std::ranges::max(mesh.triangles[index]);
    if (vertex >= mesh.vertices.size()) {
      throw InvalidArgument(fmt::format("triangle {} uses vertex {}, but there are {} vertices",
                                        index, vertex, mesh.vertices.size()));
    }
  }
}

template <class Item>
void sort_and_check_ids(std::vector<Item>& items, const char* kind) {
  std::ranges::sort(items, {}, &Item::id);
  if (!items.empty() && items.front().id <= 0) {
    throw InvalidArgument(
        fmt::format("a {} has the id {}; ids must be positive", kind, items.front().id));
  }
  const auto repeat = std::ranges::adjacent_find(items, {}, &Item::id);
  if (repeat != items.end()) {
    throw InvalidArgument(fmt::format("two {}s have the id {}", kind, repeat->id));
  }
}

void check_surface(const Mesh& mesh, const Surface& surface) {
  for (const std::int32_t volume : {surface.forward_volume, surface.reverse_volume}) {
    if (volume != complement && find_by_id(mesh.volumes, volume) == nullptr) {
      throw InvalidArgument(fmt::format("surface {} bounds volume {}, which is not in the model",
                                        surface.id, volume));
    }
  }
  const std::size_t total = mesh.triangles.size();
  if (surface.first_triangle > total || surface.triangle_count > total - surface.first_triangle) {
    throw InvalidArgument(
        fmt::format("surface {} has {} triangles from triangle {} on, but there are {} in all",
                    surface.id, surface.triangle_count, surface.first_triangle, total));
  }
}

void check_runs_cover_triangles(const Mesh& mesh) {
  std::vector<Surface> runs = mesh.surfaces;
  std::erase_if(runs, [](const Surface& surface) { return surface.triangle_count == 0; });
  std::ranges::sort(runs, {}, &Surface::first_triangle);
  std::size_t covered = 0;
  std::int32_t previous = 0;
  for (const Surface& run : runs) {
    if (run.first_triangle < covered) {
      throw InvalidArgument(fmt::format("triangle {} is in both surface {} and surface {}",
                                        run.first_triangle, previous, run.id));
    }
    if (run.first_triangle > covered) {
      break;
    }
    covered += run.triangle_count;
    previous = run.id;
  }
  if (covered < mesh.triangles.size()) {
    throw InvalidArgument(fmt::format("triangle {} is in no surface", covered));
  }
}

}  // namespace

std::string fault_in_vertex(const Vec3& point) {
  constexpr double largest = 1e30;  // leaves room for boxes in f32
  const auto [x, y, z] = point;
  if (std::abs(x) <= largest && std::abs(y) <= largest && std::abs(z) <= largest) {
    return {};
  }
  return fmt::format("the coordinates ({}, {}, {}) must be finite and within {} of zero", x, y, z,
                     largest);
}

void sort_and_validate(Mesh& mesh) {
  if (mesh.triangles.size() > most_triangles || mesh.vertices.size() > most_vertices) {
    throw InvalidArgument(fmt::format("{} triangles and {} vertices exceed the limits of {} and {}",
                                      mesh.triangles.size(), mesh.vertices.size(), most_triangles,
                                      most_vertices));
  }
  check_vertices(mesh.vertices);
  check_triangles(mesh);
  sort_and_check_ids(mesh.volumes, "volume");
  sort_and_check_ids(mesh.surfaces, "surface");
  for (const Surface& surface : mesh.surfaces) {
    check_surface(mesh, surface);
  }
  check_runs_cover_triangles(mesh);
}

}  // namespace peakline::detail
