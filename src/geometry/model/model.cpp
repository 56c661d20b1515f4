#include <fmt/format.h>

#include <algorithm>
#include <peakline/error.hpp>
#include <peakline/model.hpp>
#include <utility>

#include "geometry/model/lookup.hpp"
#include "geometry/model/steps.hpp"
#include "geometry/model/vectors.hpp"

namespace peakline {
namespace detail {

struct ModelData {
  Mesh mesh;
  std::vector<Measure> measures;  // by volume_slot
  std::vector<Surface> runs;      // the surfaces that have triangles, in the triangles' order
};

namespace {

std::shared_ptr<const ModelData> prepare(Mesh mesh) {
  const bool bare = mesh.surfaces.empty() && mesh.volumes.empty();
  if (bare) {
    mesh.volumes.push_back({1, ""});
    mesh.surfaces.push_back({1, 1, complement, 0, mesh.triangles.size()});
  }
  sort_and_validate(mesh);

  // Only vertices on open edges are welded, so a closed mesh stays as it is, however fine.
  OpenEdges open = find_open_edges(mesh);
  if (weld(mesh, open.ends)) {
    open = find_open_edges(mesh);
  }
  if (bare && !open.ends.empty()) {
    align_neighbours(mesh);
    open = find_open_edges(mesh);
  }
  if (bare) {
    turn_outward(mesh);
  }

  std::vector<Measure> measures = measure_volumes(mesh);
  for (std::size_t slot = 0; slot < measures.size(); ++slot) {
    measures[slot].open_edges = open.counts[slot];
  }
  std::vector<Surface> runs = mesh.surfaces;
  std::erase_if(runs, [](const Surface& surface) { return surface.triangle_count == 0; });
  std::ranges::sort(runs, {}, &Surface::first_triangle);
  return std::make_shared<const ModelData>(
      ModelData{std::move(mesh), std::move(measures), std::move(runs)});
}

void require_volume(const Model& model, std::int32_t volume) {
  if (!model.has_volume(volume)) {
    throw InvalidArgument(fmt::format("the model has no volume {}", volume));
  }
}

bool bounds(const Surface& surface, std::int32_t volume) {
  return surface.forward_volume == volume || surface.reverse_volume == volume;
}

}  // namespace
}  // namespace detail

Model::Model(Mesh mesh) : data_(detail::prepare(std::move(mesh))) {}

const Mesh& Model::mesh() const { return data_->mesh; }

bool Model::has_volume(std::int32_t volume) const {
  return volume == complement || detail::find_by_id(mesh().volumes, volume) != nullptr;
}

const std::string& Model::material(std::int32_t volume) const {
  detail::require_volume(*this, volume);
  return volume == complement ? mesh().complement_material
                              : mesh().volumes[detail::volume_slot(mesh(), volume) - 1].material;
}

std::int32_t Model::next_volume(std::int32_t volume, std::int32_t surface) const {
  const Surface* found = detail::find_by_id(mesh().surfaces, surface);
  if (found == nullptr) {
    throw InvalidArgument(fmt::format("the model has no surface {}", surface));
  }
  if (!detail::bounds(*found, volume)) {
    detail::require_volume(*this, volume);
    throw InvalidArgument(fmt::format("surface {} does not bound volume {}", surface, volume));
  }
  return found->forward_volume == volume ? found->reverse_volume : found->forward_volume;
}

Vec3 Model::normal(std::int32_t volume, std::uint32_t triangle) const {
  if (triangle >= mesh().triangles.size()) {
    throw InvalidArgument(fmt::format("the model has no triangle {}", triangle));
  }
  const Surface& surface = *std::prev(
      std::ranges::upper_bound(data_->runs, std::size_t{triangle}, {}, &Surface::first_triangle));
  if (!detail::bounds(surface, volume)) {
    detail::require_volume(*this, volume);
    throw InvalidArgument(fmt::format("triangle {} does not bound volume {}", triangle, volume));
  }
  const auto [x, y, z] = detail::vectors::area_normal(mesh(), mesh().triangles[triangle]);
  const double length = (surface.forward_volume == volume ? 1 : -1) * std::hypot(x, y, z);
  return length == 0 ? Vec3{} : Vec3{x / length, y / length, z / length};
}

Measure Model::measure(std::int32_t volume) const {
  detail::require_volume(*this, volume);
  return data_->measures[detail::volume_slot(mesh(), volume)];
}

std::string Model::hash() const { return detail::hash_geometry(mesh()); }

}  // namespace peakline
