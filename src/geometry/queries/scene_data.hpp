#pragma once

#include <peakline/buffer.hpp>
#include <peakline/detail/rays/dialect.hpp>
#include <peakline/scene.hpp>

namespace peakline::detail {

/// The host's name for `Facet` of rays/triangle.inl.
template <class Real>
struct StoredFacet {
  Real corners[3][3];
  std::int32_t surface;
};

struct SceneData {
  Model model;
  Device device;
  Buffer<rays::Node> nodes;
  Buffer<StoredFacet<double>> facets_f64;
  Buffer<StoredFacet<float>> facets_f32;
  Buffer<rays::Row> volumes;
  Buffer<rays::Row> surfaces;
  rays::SceneView view;  ///< its pointers are null on OpenCL
};

}  // namespace peakline::detail
