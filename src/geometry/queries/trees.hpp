#pragma once

#include <peakline/buffer.hpp>
#include <peakline/detail/rays/dialect.hpp>

#include "geometry/queries/leaves.hpp"

namespace peakline::detail {

/// Builds a four-wide tree over each list of leaves, on all threads, no deeper than
/// `rays::deepest_level`. Tree i has its root at node i. The result does not depend on the threads.
/// It is in the host's memory.
[[nodiscard]] Buffer<rays::Node> build_trees(Leaves leaves);

}  // namespace peakline::detail
