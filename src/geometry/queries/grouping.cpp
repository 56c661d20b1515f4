#include "geometry/queries/grouping.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "runtime/cpu/threads.hpp"

namespace peakline::detail {
namespace {

using rays::wide_slots;

Box box_in_slot(const rays::Node& node, int slot) {
  const auto plane = [&](std::size_t index) {
    return std::bit_cast<Float4>(node.planes[index])[slot];
  };
  return {.low = Float4{plane(0), plane(2), plane(4), 0},
          .high = Float4{plane(1), plane(3), plane(5), 0}};
}

Box box_in_slots(const rays::Node& node, unsigned slots) {
  Box box;
  for (; slots != 0; slots &= slots - 1) {
    box.add(box_in_slot(node, std::countr_zero(slots)));
  }
  return box;
}

Box box_around(Box first, const Box& second) {
  first.add(second);
  return first;
}

std::vector<std::uint32_t> nodes_below(std::span<const rays::Node> nodes,
                                       std::span<const std::uint32_t> parents) {
  std::vector<std::uint32_t> below;
  for (const std::uint32_t parent : parents) {
    std::ranges::copy_if(nodes[parent].children, std::back_inserter(below),
                         [](std::uint32_t child) { return child < rays::leaf_bit; });
  }
  return below;
}

}  // namespace

Grouping::Grouping(std::span<const rays::Node> nodes, std::size_t count)
    : nodes_(nodes), plans_(nodes.size()) {
  std::vector<std::uint32_t> roots(count);
  std::iota(roots.begin(), roots.end(), 0U);
  // Lower subtrees go first, so that one large tree keeps all threads busy.
  std::vector<std::uint32_t> lower = roots;
  for (int level = 0; level < 3; ++level) {
    lower = nodes_below(nodes, lower);
  }
  for (const std::span<const std::uint32_t> tops : {std::span(lower), std::span(roots)}) {
    for_each_in_turn(tops.size(), [&](std::size_t index) { price(tops[index]); });
  }
}

Grouping::Subtree Grouping::whole(std::uint32_t node) const {
  const auto unused = std::ranges::count(nodes_[node].children, rays::no_child);
  return {.node = node, .slots = static_cast<std::uint8_t>(0xFU >> unused)};
}

Grouping::Members Grouping::members_of(Subtree subtree) const {
  Members members;
  if (subtree.slots != 0) {
    spread(subtree, wide_slots, true, members);
  }
  return members;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the tree
const Grouping::Costs& Grouping::price(std::uint32_t node) {
  Plan& plan = plans_[node];
  if (std::exchange(plan.is_made, true)) {
    return plan.costs;
  }
  std::array<Priced, 4> open;
  std::size_t count = 0;
  for (; count < open.size() && nodes_[node].children[count] != rays::no_child; ++count) {
    const std::uint32_t child = nodes_[node].children[count];
    open[count] = {.box = box_in_slot(nodes_[node], static_cast<int>(count)),
                   .costs = child < rays::leaf_bit ? price(child) : Costs{},
                   .slots = static_cast<std::uint8_t>(1U << count)};
  }
  for (; count > 1; --count) {
    std::pair<std::size_t, std::size_t> closest{0, 1};
    float least = Box::infinity;
    for (std::size_t second = 1; second < count; ++second) {
      for (std::size_t first = 0; first < second; ++first) {
        const float area = box_around(open[first].box, open[second].box).half_area();
        closest = area < least ? std::pair{first, second} : closest;
        least = std::min(area, least);
      }
    }
    open[closest.first] = join(open[closest.first], open[closest.second], plan.forks[count - 2]);
    open[closest.second] = open[count - 1];
  }
  plan.costs = open[0].costs;
  return plan.costs;
}

Grouping::Priced Grouping::join(const Priced& first, const Priced& second, Fork& fork) {
  Priced joined{.box = box_around(first.box, second.box),
                .slots = static_cast<std::uint8_t>(first.slots | second.slots)};
  // Costs compare as integers, with the share in their last bits, so this has no branch.
  constexpr std::uint32_t share_bits = wide_slots - 1;
  std::array<std::uint32_t, wide_slots> best{};
  best.fill(UINT32_MAX);
  for (std::uint32_t room = 2; room <= wide_slots; ++room) {
    for (std::uint32_t share = 1; share < room; ++share) {
      const float cost = first.costs[share - 1] + second.costs[room - share - 1];
      best[room - 1] =
          std::min(best[room - 1], (std::bit_cast<std::uint32_t>(cost) & ~share_bits) | share);
    }
  }
  const float as_node = std::bit_cast<float>(best.back()) + joined.box.half_area();
  fork = {.slots = joined.slots,
          .first_side = first.slots,
          .first_share_as_node = static_cast<std::uint8_t>(best.back() & share_bits)};
  for (std::size_t index = 0; index < wide_slots; ++index) {
    const std::uint32_t choice =
        std::min(best[index], std::bit_cast<std::uint32_t>(as_node) & ~share_bits);
    fork.first_share[index] = static_cast<std::uint8_t>(choice & share_bits);
    joined.costs[index] = std::bit_cast<float>(choice & ~share_bits);
  }
  return joined;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than a node has slots
void Grouping::spread(Subtree subtree, std::size_t room, bool must_open, Members& members) const {
  const auto add = [&, &node = nodes_[subtree.node], slots = subtree.slots](std::uint32_t leaf,
                                                                            Subtree below) {
    members.slots[members.count++] = {box_in_slots(node, slots), leaf, below};
  };
  if (std::has_single_bit(subtree.slots)) {
    const std::uint32_t child = nodes_[subtree.node].children[std::countr_zero(subtree.slots)];
    if (child >= rays::leaf_bit) {
      add(child, {});
      return;
    }
    subtree = whole(child);
  }
  const Fork& fork = *std::ranges::find(plans_[subtree.node].forks, subtree.slots, &Fork::slots);
  const std::size_t share = must_open ? fork.first_share_as_node : fork.first_share[room - 1];
  if (share == 0) {
    add(rays::no_child, subtree);
    return;
  }
  const auto second_side = static_cast<std::uint8_t>(fork.slots ^ fork.first_side);
  spread({subtree.node, fork.first_side}, share, false, members);
  spread({subtree.node, second_side}, room - share, false, members);
}

}  // namespace peakline::detail
