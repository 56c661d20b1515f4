#pragma once

#include <peakline/detail/rays/dialect.hpp>
#include <span>
#include <vector>

#include "geometry/queries/wide_node.hpp"

namespace peakline::detail {

/// The contents of a `rays::WideView`.
struct WideTrees {
  std::vector<rays::WideNode> nodes;
  std::vector<std::uint32_t> leaves;
  std::uint32_t depth = 0;
};

/// Eight-wide trees for the first `count` trees of `build_trees`, on all threads. None is
/// deeper than `rays::stack_capacity`.
[[nodiscard]] WideTrees widen_trees(std::span<const rays::Node> nodes, std::size_t count);

}  // namespace peakline::detail
