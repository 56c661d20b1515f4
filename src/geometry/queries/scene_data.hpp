#pragma once

#include <peakline/buffer.hpp>
#include <peakline/detail/rays/dialect.hpp>
#include <peakline/scene.hpp>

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

  /// On Vulkan these stand in for all the buffers.
  std::shared_ptr<const vulkan::Trees> vulkan_trees;
  std::size_t vulkan_bytes = 0;

  SceneData(Model of, const Device& on) : model(std::move(of)), device(on) {}
};

/// For a scene that has its frame.
void build_vulkan_trees(SceneData& scene);

}  // namespace peakline::detail
