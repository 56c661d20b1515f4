// Only CUDA walks these trees, so they are checked here for machines that have no GPU.

#include "geometry/queries/wide_trees.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "geometry/queries/trees.hpp"
#include "support/rays.hpp"

namespace peakline::test {
namespace {

namespace rays = detail::rays;

/// Of many sizes, some of them flat.
std::vector<detail::Leaf> random_leaves(std::size_t count) {
  std::vector<detail::Leaf> leaves;
  for (const auto& [at, shape] : random_rays(count, 0.5)) {
    const auto as_floats = [](const Vec3& vector) {
      return detail::Float4{static_cast<float>(vector.x), static_cast<float>(vector.y),
                            static_cast<float>(vector.z), 0};
    };
    const auto index = static_cast<std::uint32_t>(leaves.size());
    const Vec3 size{std::abs(shape.x), std::abs(shape.y), std::max(shape.z, 0.0)};
    const Vec3 high = plus(at, std::ldexp(0.5, -static_cast<int>(index % 24)), size);
    leaves.emplace_back(detail::Box{as_floats(at), as_floats(high)}, index | rays::leaf_bit);
  }
  return leaves;
}

void expect_clear_inside(const detail::Box& box, const rays::WideNode& node, std::uint32_t slot) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint32_t word = node.rows[axis].word;
    const double origin =
        static_cast<float>(static_cast<std::int32_t>(word)) * rays::grid_origin_unit;
    const double step = std::bit_cast<float>(word << rays::grid_step_shift) * rays::grid_step_unit;
    const auto [low, high] = node.rows[slot / 2].planes[axis][slot % 2];
    EXPECT_LE(origin + (low + rays::plane_clearance) * step, box.low[axis]);
    EXPECT_GE(origin + (high - rays::plane_clearance) * step, box.high[axis]);
  }
}

/// Counts a visit to each leaf below the node, and returns the box around them.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than the tree
detail::Box visit(const detail::WideTrees& trees, std::uint32_t index, std::uint32_t level,
                  const std::vector<detail::Leaf>& leaves, std::vector<int>& visits) {
  EXPECT_LE(level, trees.depth);
  const rays::WideNode& node = trees.nodes.at(index);
  detail::Box all;
  for (std::uint32_t slot = 0; slot < rays::wide_slots; ++slot) {
    const std::uint32_t leaf = trees.leaves.at(index * rays::wide_slots + slot);
    detail::Box box;
    if ((node.children() >> slot & 1U) != 0) {
      box = visit(trees, rays::first_node_of(node.children()) + slot, level + 1, leaves, visits);
    } else if (leaf != rays::no_child) {
      box = leaves.at(leaf & rays::index_mask).box();
      ++visits.at(leaf & rays::index_mask);
    }
    expect_clear_inside(box, node, slot);
    all.add(box);
  }
  return all;
}

TEST(WideTrees, HoldEveryLeafOnceAndClearOfTheirPlanes) {
  std::vector<std::vector<detail::Leaf>> leaves;
  for (const std::size_t count : {0U, 1U, 2U, 5U, 8U, 9U, 64U, 65U, 0U, 5000U}) {
    leaves.push_back(random_leaves(count));
  }
  std::vector<std::vector<detail::Leaf>> reordered = leaves;
  const Buffer<rays::Node> nodes =
      detail::build_trees({.on_host = {}, .trees = {reordered.begin(), reordered.end()}});
  const detail::WideTrees trees = detail::widen_trees({nodes.data(), nodes.size()}, leaves.size());
  for (std::uint32_t root = 0; root < leaves.size(); ++root) {
    std::vector<int> visits(leaves[root].size());
    visit(trees, root, 1, leaves[root], visits);
    EXPECT_THAT(visits, testing::Each(1)) << "tree " << root;
  }
}

}  // namespace
}  // namespace peakline::test
