#include "geometry/queries/trees.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "geometry/queries/split.hpp"
#include "runtime/cpu/threads.hpp"

namespace peakline::detail {
namespace {

using rays::Node;

constexpr std::size_t width = 4;

/// A node that is yet to be made, at a place that is already set aside.
struct Task {
  Cluster cluster;
  std::size_t node = 0;
  int level = 1;
};

/// What one task made. Node indices count from its own first node.
struct Part {
  std::vector<Node> nodes;
  std::vector<Task> left_over;
};

struct Children {
  std::array<Cluster, width> clusters;
  std::size_t count = 0;
};

/// Splits the cluster, and then the largest of its parts, until there are four.
Children divide(const Task& task) {
  const std::span<Leaf> leaves = task.cluster.leaves;
  Children children;
  if (leaves.size() <= width) {
    for (Leaf& leaf : leaves) {
      children.clusters[children.count++] = cluster_of({&leaf, 1});
    }
    return children;
  }
  // From here, only even quarters are sure to end within the depth that the stack allows.
  const auto levels_needed = static_cast<int>(std::bit_width(leaves.size() - 1) + 1) / 2;
  const bool must_halve = task.level + levels_needed > rays::deepest_level;
  const auto urgency = [&](const Cluster& cluster) {
    const auto count = static_cast<double>(cluster.leaves.size());
    return std::pair(count > 1, must_halve ? count : cluster.box.half_area());
  };
  children.clusters[0] = task.cluster;
  for (children.count = 1; children.count < width; ++children.count) {
    Cluster& next =
        *std::ranges::max_element(std::span(children.clusters).first(children.count), {}, urgency);
    const std::array<Cluster, 2> parts = must_halve ? split_in_half(next) : split_by_area(next);
    next = parts[0];
    children.clusters[children.count] = parts[1];
  }
  return children;
}

Node node_around(const Children& children) {
  const auto& [a, b, c, d] = children.clusters;
  Node node{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    node.planes[2 * axis] = {a.box.low[axis], b.box.low[axis], c.box.low[axis], d.box.low[axis]};
    node.planes[2 * axis + 1] = {a.box.high[axis], b.box.high[axis], c.box.high[axis],
                                 d.box.high[axis]};
  }
  std::ranges::fill(node.children, rays::no_child);
  return node;
}

/// Makes a small cluster's whole subtree; of a large one only the top node, so that other threads
/// can take its children.
Part make_part(const Task& top) {
  constexpr std::size_t largest_subtree = 8192;
  const bool is_large = top.cluster.leaves.size() > largest_subtree;
  Part part{.nodes = std::vector<Node>(1), .left_over = {}};
  part.nodes.reserve(is_large ? 0 : top.cluster.leaves.size() / 2);
  std::vector<Task> tasks{{.cluster = top.cluster, .node = 0, .level = top.level}};
  while (!tasks.empty()) {
    const Task task = tasks.back();
    tasks.pop_back();
    const Children children = divide(task);
    Node node = node_around(children);
    for (std::size_t slot = 0; slot < children.count; ++slot) {
      const Cluster& cluster = children.clusters[slot];
      node.children[slot] = cluster.leaves[0].child();
      if (cluster.leaves.size() > 1) {
        node.children[slot] = static_cast<std::uint32_t>(part.nodes.size());
        (is_large ? part.left_over : tasks)
            .push_back({.cluster = cluster, .node = part.nodes.size(), .level = task.level + 1});
        part.nodes.emplace_back();
      }
    }
    part.nodes[task.node] = node;
  }
  return part;
}

/// Puts the part's first node at `place`, and its others from `shift` + 1 on. Those that it left
/// over are blanks, whose places other parts fill.
void place_part(Part& part, std::size_t place, std::size_t shift, std::span<Node> nodes) {
  for (std::size_t index = 0; index < part.nodes.size() - part.left_over.size(); ++index) {
    Node& node = nodes[index == 0 ? place : shift + index] = part.nodes[index];
    for (std::uint32_t& child : node.children) {
      child += child < rays::leaf_bit ? static_cast<std::uint32_t>(shift) : 0;
    }
  }
  part.nodes = {};
}

}  // namespace

Buffer<Node> build_trees(Leaves leaves) {
  std::vector<Task> tasks(leaves.trees.size());
  for_each_in_turn(tasks.size(), [&](std::size_t tree) {
    tasks[tree] = {.cluster = cluster_of(leaves.trees[tree]), .node = tree};
  });

  std::vector<Part> parts;
  std::vector<std::size_t> shifts;
  std::size_t node_count = tasks.size();
  while (parts.size() < tasks.size()) {
    const std::size_t first = parts.size();
    parts.resize(tasks.size());
    for_each_in_turn(parts.size() - first, [&](std::size_t index) {
      parts[first + index] = make_part(tasks[first + index]);
    });
    for (const Part& part : std::span(parts).subspan(first)) {
      shifts.push_back(node_count - 1);
      node_count += part.nodes.size() - 1;
      for (Task task : part.left_over) {
        task.node += shifts.back();
        tasks.push_back(task);
      }
    }
  }

  leaves = {};  // before the nodes are held twice
  Buffer<Node> nodes(Device("cpu"), node_count);
  for_each_in_turn(parts.size(), [&](std::size_t index) {
    place_part(parts[index], tasks[index].node, shifts[index], {nodes.data(), nodes.size()});
  });
  return nodes;
}

}  // namespace peakline::detail
