#pragma once

#include <array>
#include <span>

#include "geometry/queries/box.hpp"

namespace peakline::detail {

struct Cluster {
  std::span<Leaf> leaves;
  Box box;
  Box doubled_centres;
};

[[nodiscard]] Cluster cluster_of(std::span<Leaf> leaves);

// Each reorders a cluster of two or more leaves, and gives two parts that are not empty.

/// By the surface area heuristic, over binned centres on all three axes.
[[nodiscard]] std::array<Cluster, 2> split_by_area(const Cluster& cluster);
[[nodiscard]] std::array<Cluster, 2> split_in_half(const Cluster& cluster);

}  // namespace peakline::detail
