#pragma once

#include <map>
#include <peakline/buffer.hpp>
#include <peakline/detail/rays/dialect.hpp>
#include <peakline/scene.hpp>

#include "geometry/queries/wide_node.hpp"

namespace peakline::detail {

namespace vulkan {
struct Trees;
}

/// The host's name for `Facet` of rays/triangle.inl.
template <class Real>
struct StoredFacet {
  struct alignas(16) Coordinates {
    Real corners[3];
    std::int32_t surface;
  } axes[3];
};

struct SceneData {
  Model model;
  Device device;
  Buffer<rays::Node> nodes;
  Buffer<StoredFacet<double>> facets_f64;
  Buffer<StoredFacet<float>> facets_f32;
  Buffer<rays::Row> volumes;
  Buffer<rays::Row> surfaces;
  rays::SceneView view{};  ///< its pointers are null on OpenCL and Vulkan

  /// The volumes' trees once more, for batches of `fire` and `occluded` on CUDA.
  Buffer<rays::WideNode> wide_nodes;
  Buffer<std::uint32_t> wide_leaves;
  std::uint32_t wide_depth = 0;

  /// For CUDA: a typical triangle's width in the frame, if there are enough for beams to pay. By
  /// volume, and under `rays::unknown_volume` for them all.
  std::map<std::int32_t, float> grains;

  /// On Vulkan these stand in for all the buffers.
  std::shared_ptr<const vulkan::Trees> vulkan_trees;
  std::size_t vulkan_bytes = 0;

  SceneData(Model of, const Device& on) : model(std::move(of)), device(on) {}

  [[nodiscard]] rays::WideView wide_view() const {
    return {.nodes = wide_nodes.data(), .leaves = wide_leaves.data(), .depth = wide_depth};
  }
};

/// For a scene that has its frame.
void build_vulkan_trees(SceneData& scene);

}  // namespace peakline::detail
