#pragma once

#include <peakline/buffer.hpp>
#include <peakline/detail/rays/dialect.hpp>
#include <span>

#include "geometry/queries/box.hpp"

namespace peakline::detail {

/// Builds a four-wide tree over each list of leaves, on all threads, no deeper than
/// `rays::deepest_level`. Tree i has its root at node i. The result does not depend on the threads.
/// It is in the host's memory, and the leaves end in another order.
[[nodiscard]] Buffer<rays::Node> build_trees(std::span<const std::span<Leaf>> leaves_of_trees);

}  // namespace peakline::detail
