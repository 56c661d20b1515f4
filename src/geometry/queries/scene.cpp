#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <peakline/copy.hpp>
#include <peakline/cpu.hpp>
#include <peakline/error.hpp>
#include <utility>

#include "geometry/queries/leaves.hpp"
#include "geometry/queries/scene_data.hpp"
#include "geometry/queries/trees.hpp"
#include "geometry/queries/wide_trees.hpp"
#include "runtime/build.hpp"

namespace peakline {
namespace detail {
namespace {

using rays::SceneView;

std::array<double, 3> coordinates(const Vec3& point) { return {point.x, point.y, point.z}; }

/// The scale is a power of two, so scaling by it rounds nothing.
void set_frame(const Mesh& mesh, SceneView& view) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  Vec3 low{infinity, infinity, infinity};
  Vec3 high{-infinity, -infinity, -infinity};
  for (const Triangle& triangle : mesh.triangles) {
    for (const std::uint32_t index : triangle) {
      const Vec3& at = mesh.vertices[index];
      low = {std::min(low.x, at.x), std::min(low.y, at.y), std::min(low.z, at.z)};
      high = {std::max(high.x, at.x), std::max(high.y, at.y), std::max(high.z, at.z)};
    }
  }
  const double reach = std::max({high.x - low.x, high.y - low.y, high.z - low.z}) / 2;
  view.centre =
      reach >= 0 ? Vec3{(low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2} : Vec3{};
  view.scale = reach > 0 && std::isnormal(reach) ? std::ldexp(0.5, -std::ilogb(reach)) : 1;
}

/// Each triangle in the model's coordinates, and in the frame.
struct Facets {
  Buffer<StoredFacet<double>> f64;
  Buffer<StoredFacet<float>> f32;
};

Facets make_facets(const Mesh& mesh, const SceneView& view) {
  const Device host("cpu");
  Facets facets{.f64 = {host, mesh.triangles.size()}, .f32 = {host, mesh.triangles.size()}};
  StoredFacet<double>* const f64 = facets.f64.data();
  StoredFacet<float>* const f32 = facets.f32.data();
  const std::array<double, 3> centre = coordinates(view.centre);
  cpu::parallel_for(mesh.triangles.size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t index = first; index < last; ++index) {
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const std::array<double, 3> at = coordinates(mesh.vertices[mesh.triangles[index][corner]]);
        for (std::size_t axis = 0; axis < 3; ++axis) {
          f64[index].axes[axis].corners[corner] = at[axis];
          f32[index].axes[axis].corners[corner] =
              static_cast<float>((at[axis] - centre[axis]) * view.scale);
        }
      }
    }
  });
  for (const Surface& surface : mesh.surfaces) {
    for (std::size_t index = 0; index < surface.triangle_count; ++index) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        f64[surface.first_triangle + index].axes[axis].surface = surface.id;
        f32[surface.first_triangle + index].axes[axis].surface = surface.id;
      }
    }
  }
  return facets;
}

std::map<std::int32_t, float> grains_of(const std::vector<std::span<Leaf>>& trees,
                                        const std::vector<rays::Row>& volumes) {
  constexpr std::size_t fewest_leaves = 2048;
  std::map<std::int32_t, float> grains;
  for (std::size_t tree = 0; tree <= volumes.size(); ++tree) {
    if (trees[tree].size() >= fewest_leaves) {
      double area = 0;
      for (const Leaf& leaf : trees[tree]) {
        area += leaf.box().half_area();
      }
      grains[tree < volumes.size() ? volumes[tree].id : std::int32_t{rays::unknown_volume}] =
          static_cast<float>(std::sqrt(area / static_cast<double>(trees[tree].size())));
    }
  }
  return grains;
}

/// Leaves `values` empty, so that the host does not hold the whole scene twice.
template <class T>
Buffer<T> move_to_device(Stream& stream, std::vector<T>& values) {
  Buffer<T> buffer(stream.device(), values.size());
  peakline::upload(stream, std::exchange(values, {}), buffer);
  return buffer;
}

template <class T>
Buffer<T> move_to_device(Stream& stream, Buffer<T> on_host) {
  if (stream.device().backend() == Backend::cpu) {
    return on_host;
  }
  Buffer<T> buffer(stream.device(), on_host.size());
  peakline::upload<T>(stream, {on_host.data(), on_host.size()}, buffer);
  return buffer;
}

void require_supported(const Mesh& mesh, const DeviceInfo& device) {
  if (!device.has_f64) {
    throw Unsupported(fmt::format("{} has no f64, which ray queries need", device.id));
  }
  constexpr std::size_t most = rays::index_mask / 2;  // three trees' nodes must have indices too
  if (std::max(mesh.triangles.size(), mesh.volumes.size()) > most) {
    throw InvalidArgument(fmt::format("a scene takes at most {} triangles, and the model has {}",
                                      most, mesh.triangles.size()));
  }
}

/// For a scene that has its frame.
void build_own_trees(SceneData& scene) {
  const Mesh& mesh = scene.model.mesh();
  std::vector<rays::Row> volumes{{complement, 0, 0}};
  for (const Volume& volume : mesh.volumes) {
    volumes.push_back({volume.id, static_cast<std::int32_t>(volumes.size()), 0});
  }
  std::vector<rays::Row> surfaces;
  surfaces.reserve(mesh.surfaces.size());
  for (const Surface& surface : mesh.surfaces) {
    surfaces.push_back({surface.id, surface.forward_volume, surface.reverse_volume});
  }
  SceneView& view = scene.view;
  view.volume_count = static_cast<std::uint32_t>(volumes.size());
  view.surface_count = static_cast<std::uint32_t>(surfaces.size());
  view.root_of_triangles = view.volume_count;
  view.root_of_volumes = view.volume_count + 1;
  Facets facets = make_facets(mesh, view);
  Leaves leaves = make_leaves(mesh, facets.f32.data(), volumes);
  const bool is_cuda = scene.device.backend() == Backend::cuda;
  if (is_cuda) {
    scene.grains = grains_of(leaves.trees, volumes);
  }
  Buffer<rays::Node> nodes = build_trees(std::move(leaves));

  Stream stream(scene.device);
  if (is_cuda) {
    WideTrees wide = widen_trees({nodes.data(), nodes.size()}, volumes.size());
    scene.wide_nodes = move_to_device(stream, wide.nodes);
    scene.wide_leaves = move_to_device(stream, wide.leaves);
    scene.wide_depth = wide.depth;
  }
  scene.nodes = move_to_device(stream, std::move(nodes));
  scene.facets_f64 = move_to_device(stream, std::move(facets.f64));
  scene.facets_f32 = move_to_device(stream, std::move(facets.f32));
  scene.volumes = move_to_device(stream, volumes);
  scene.surfaces = move_to_device(stream, surfaces);
  if (scene.device.backend() != Backend::opencl) {
    view.nodes = scene.nodes.data();
    view.facets_f64 = scene.facets_f64.data();
    view.facets_f32 = scene.facets_f32.data();
    view.volumes = scene.volumes.data();
    view.surfaces = scene.surfaces.data();
  }
}

std::shared_ptr<const SceneData> build_scene(Model model, const Device& device) {
  require_supported(model.mesh(), device.info());
  auto scene = std::make_shared<SceneData>(std::move(model), device);
  set_frame(scene->model.mesh(), scene->view);
  if (device.backend() != Backend::vulkan) {
    build_own_trees(*scene);
  } else if constexpr (built_with_vulkan) {
    build_vulkan_trees(*scene);
  }
  return scene;
}

}  // namespace
}  // namespace detail

Scene::Scene(Model model, const Device& device)
    : data_(detail::build_scene(std::move(model), device)) {}

const Model& Scene::model() const { return data_->model; }
Device Scene::device() const { return data_->device; }

std::size_t Scene::size_bytes() const {
  return data_->nodes.size_bytes() + data_->facets_f64.size_bytes() +
         data_->facets_f32.size_bytes() + data_->volumes.size_bytes() +
         data_->surfaces.size_bytes() + data_->wide_nodes.size_bytes() +
         data_->wide_leaves.size_bytes() + data_->vulkan_bytes;
}

}  // namespace peakline
