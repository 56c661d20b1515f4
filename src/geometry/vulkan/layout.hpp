#pragma once

// What the shaders read. Their side of these layouts is shaders/batch.glsl.

#include <cstdint>
#include <peakline/ray.hpp>

namespace peakline::detail::vulkan {

/// One volume, in a table that is sorted by volume.
struct Tree {
  std::uint64_t boxes;  ///< the addresses of its structures, or zero if it has no triangles
  std::uint64_t triangles;
  std::int32_t volume;
  std::uint32_t first_facet;
};

/// A triangle as one of its two volumes has it, in the model's coordinates.
struct Facet {
  Vec3 corners[3];
  std::uint32_t leaf;  ///< the triangle, and rays::reversed_bit
  std::int32_t surface;
};

/// The arguments of one launch. An array that the caller did not give has address zero.
struct Launch {
  std::uint64_t rays, volumes, limits, history, answers;
  std::uint64_t trees, facets;
  Vec3 centre;
  double scale;
  double limit;
  std::int32_t volume;
  std::uint32_t tree_count;
  std::uint32_t history_length;
  std::uint32_t orientation;
  std::uint32_t any_will_do;
};

}  // namespace peakline::detail::vulkan
