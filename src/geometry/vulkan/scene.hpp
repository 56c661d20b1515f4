#pragma once

#include "geometry/queries/scene_data.hpp"
#include "geometry/vulkan/structures.hpp"

namespace peakline::detail::vulkan {

struct Trees {
  Forest of_boxes;      ///< for f64
  Forest of_triangles;  ///< for f32
  Allocation facets;    ///< Facet, volume after volume
  Allocation table;     ///< Tree
};

}  // namespace peakline::detail::vulkan
