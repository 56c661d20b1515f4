#pragma once

#include <peakline/detail/rays/dialect.hpp>
#include <vector>

#include "geometry/queries/box.hpp"

namespace peakline::detail {

/// Builds a four-wide tree over each list of leaves, on all threads, no deeper than
/// `rays::deepest_level`. Tree i has its root at node i. The result does not depend on the threads.
[[nodiscard]] std::vector<rays::Node> build_trees(std::vector<std::vector<Leaf>> leaves_of_trees);

}  // namespace peakline::detail
