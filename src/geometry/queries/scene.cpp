#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <peakline/copy.hpp>
#include <peakline/cpu.hpp>
#include <peakline/error.hpp>
#include <utility>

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
  std::vector<StoredFacet<double>> f64;
  std::vector<StoredFacet<float>> f32;
};

Facets make_facets(const Mesh& mesh, const SceneView& view) {
  Facets facets{.f64 = std::vector<StoredFacet<double>>(mesh.triangles.size()),
                .f32 = std::vector<StoredFacet<float>>(mesh.triangles.size())};
  const std::array<double, 3> centre = coordinates(view.centre);
  cpu::parallel_for(mesh.triangles.size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t index = first; index < last; ++index) {
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const std::array<double, 3> at = coordinates(mesh.vertices[mesh.triangles[index][corner]]);
        for (std::size_t axis = 0; axis < 3; ++axis) {
          facets.f64[index].axes[axis].corners[corner] = at[axis];
          facets.f32[index].axes[axis].corners[corner] =
              static_cast<float>((at[axis] - centre[axis]) * view.scale);
        }
      }
    }
  });
  for (const Surface& surface : mesh.surfaces) {
    for (std::size_t index = 0; index < surface.triangle_count; ++index) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        facets.f64[surface.first_triangle + index].axes[axis].surface = surface.id;
        facets.f32[surface.first_triangle + index].axes[axis].surface = surface.id;
      }
    }
  }
  return facets;
}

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

/// A tree for each row of `volumes`, then one of all the triangles, then one of the volumes.
std::vector<std::vector<Leaf>> make_leaves(const Mesh& mesh, const Facets& facets,
                                           const std::vector<rays::Row>& volumes) {
  const auto tree_of = [&](std::int32_t volume) {
    return static_cast<std::size_t>(std::ranges::lower_bound(volumes, volume, {}, &rays::Row::id) -
                                    volumes.begin());
  };
  std::vector<std::size_t> sizes(volumes.size() + 1);
  for (const Surface& surface : mesh.surfaces) {
    for (const std::size_t tree :
         {tree_of(surface.forward_volume), tree_of(surface.reverse_volume), volumes.size()}) {
      sizes[tree] += surface.triangle_count;
    }
  }
  std::vector<std::vector<Leaf>> trees(sizes.size());
  for (std::size_t tree = 0; tree < sizes.size(); ++tree) {
    trees[tree].reserve(sizes[tree]);
  }

  std::vector<Box> bounds(volumes.size());
  for (const Surface& surface : mesh.surfaces) {
    const std::size_t forward = tree_of(surface.forward_volume);
    const std::size_t reverse = tree_of(surface.reverse_volume);
    for (std::size_t index = surface.first_triangle;
         index < surface.first_triangle + surface.triangle_count; ++index) {
      const Leaf leaf{.box = box_of(facets.f32[index]),
                      .child = static_cast<std::uint32_t>(index) | rays::leaf_bit};
      trees.back().push_back(leaf);
      trees[forward].push_back(leaf);
      trees[reverse].push_back({.box = leaf.box, .child = leaf.child | rays::reversed_bit});
      bounds[forward].add(leaf.box);
      bounds[reverse].add(leaf.box);
    }
  }
  trees.emplace_back();
  for (std::uint32_t row = 1; row < volumes.size(); ++row) {
    if (!trees[row].empty()) {
      trees.back().push_back({.box = bounds[row], .child = row | rays::leaf_bit});
    }
  }
  return trees;
}

std::map<std::int32_t, float> grains_of(const std::vector<std::vector<Leaf>>& trees,
                                        const std::vector<rays::Row>& volumes) {
  constexpr std::size_t fewest_leaves = 2048;
  std::map<std::int32_t, float> grains;
  for (std::size_t tree = 0; tree <= volumes.size(); ++tree) {
    if (trees[tree].size() >= fewest_leaves) {
      double area = 0;
      for (const Leaf& leaf : trees[tree]) {
        area += leaf.box.half_area();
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
  std::vector<std::vector<Leaf>> leaves = make_leaves(mesh, facets, volumes);
  const bool is_cuda = scene.device.backend() == Backend::cuda;
  if (is_cuda) {
    scene.grains = grains_of(leaves, volumes);
  }
  std::vector<rays::Node> nodes = build_trees(std::move(leaves));

  Stream stream(scene.device);
  if (is_cuda) {
    WideTrees wide = widen_trees(nodes, volumes.size());
    scene.wide_nodes = move_to_device(stream, wide.nodes);
    scene.wide_leaves = move_to_device(stream, wide.leaves);
    scene.wide_depth = wide.depth;
  }
  scene.nodes = move_to_device(stream, nodes);
  scene.facets_f64 = move_to_device(stream, facets.f64);
  scene.facets_f32 = move_to_device(stream, facets.f32);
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
