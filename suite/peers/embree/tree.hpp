#pragma once

#include <array>
#include <memory>
#include <optional>
#include <peakline/model.hpp>
#include <string>
#include <vector>

#include "peers/embree/api.hpp"

namespace peakline::suite::embree {

using Point = std::array<float, 3>;

/// A model with its vertices in f32, which all its trees share.
struct RoundedModel {
  Model model;
  std::vector<Point> vertices;

  explicit RoundedModel(Model exact);
};

/// One of Embree's geometries.
struct Part {
  std::int32_t surface;
  std::uint32_t first_triangle;
  float outward;  ///< 1 if the normals point out of the volume, -1 if in, 0 if both
};

struct ReleaseScene {
  void operator()(RTCScene scene) const { rtcReleaseScene(scene); }
};

/// An Embree scene in robust mode and of high quality.
struct Tree {
  std::shared_ptr<const RoundedModel> source;
  std::vector<Part> parts;  ///< by geometry id
  std::unique_ptr<RTCSceneTy, ReleaseScene> scene;

  /// Of a volume's boundary, or with no volume, of every surface.
  Tree(std::shared_ptr<const RoundedModel> rounded, std::optional<std::int32_t> volume);
};

/// The memory that Embree holds at present.
[[nodiscard]] std::size_t allocated_bytes();

}  // namespace peakline::suite::embree
