#include "geometry/queries/wide_trees.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <peakline/error.hpp>
#include <utility>

#include "geometry/queries/grouping.hpp"
#include "runtime/cpu/threads.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail {
namespace {

using rays::wide_slots;
using Slots = std::array<Grouping::Member, wide_slots>;

constexpr std::uint8_t last_plane = 255;

/// Puts each member in the slot whose corner of the node it lies toward, as far as swaps can.
Slots arrange(const Grouping::Members& members, const Box& box) {
  std::array<std::size_t, wide_slots> order{0, 1, 2, 3, 4, 5, 6, 7};
  std::array<std::array<float, wide_slots>, wide_slots> fit{};  // of each member to each slot
  for (std::size_t index = 0; index < members.count; ++index) {
    const Float4 at = members.slots[index].box.doubled_centre() - box.doubled_centre();
    const float across = at[0] + at[1];
    fit[index] = {0, at[0], at[1], across, at[2], at[0] + at[2], at[1] + at[2], across + at[2]};
  }
  constexpr int rounds = 2;
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t high = 1; high < wide_slots; ++high) {
      for (std::size_t low = 0; low < high; ++low) {
        const auto& lower = fit[order[low]];
        const auto& higher = fit[order[high]];
        const bool gains = lower[high] + higher[low] > lower[low] + higher[high];
        const std::size_t change = (order[low] ^ order[high]) * std::size_t{gains};  // no branch
        order[low] ^= change;
        order[high] ^= change;
      }
    }
  }
  Slots slots;
  std::ranges::transform(order, slots.begin(),
                         [&](std::size_t index) { return members.slots[index]; });
  return slots;
}

/// A node's grid along one axis.
struct AxisGrid {
  std::uint32_t word = 0;
  double origin = 0;
  double per_unit = 0;

  /// The finest that holds both ends with their clearance.
  AxisGrid(double low, double high) {
    constexpr double origin_spacing = 0x1p-21;  // what the step's bits leave of the word
    const auto coarsest_too_fine =
        std::bit_floor(static_cast<std::uint32_t>((high - low) / last_plane / origin_spacing) | 1U);
    for (double step = coarsest_too_fine * origin_spacing;; step *= 2) {
      const double below = std::floor((low - rays::plane_clearance * step) / origin_spacing) - 1;
      const auto whole = static_cast<std::int32_t>(below * origin_spacing / rays::grid_origin_unit);
      word = static_cast<std::uint32_t>(whole) |
             std::bit_cast<std::uint32_t>(static_cast<float>(step / rays::grid_step_unit)) >>
                 rays::grid_step_shift;
      origin = static_cast<float>(static_cast<std::int32_t>(word)) * rays::grid_origin_unit;
      per_unit = 1 / step;
      if (plane_above(high) <= last_plane) {
        return;
      }
    }
  }

  [[nodiscard]] int plane_below(double at) const {
    return static_cast<int>((at - origin) * per_unit - rays::plane_clearance);
  }
  [[nodiscard]] int plane_above(double at) const {
    return static_cast<int>((at - origin) * per_unit + rays::plane_clearance) + 1;
  }
};

/// An unused slot's box is inside out.
rays::WideNode wide_node_around(const Slots& slots, const Box& box) {
  rays::WideNode node{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const AxisGrid grid(box.low[axis], box.high[axis]);
    node.rows[axis].word = grid.word;
    for (std::size_t slot = 0; slot < wide_slots; ++slot) {
      const Box& part = slots[slot].box;
      const bool is_used = part.low[axis] <= part.high[axis];
      auto& [low, high] = node.rows[slot / 2].planes[axis][slot % 2];
      low = is_used ? static_cast<std::uint8_t>(grid.plane_below(part.low[axis])) : last_plane;
      high = is_used ? static_cast<std::uint8_t>(grid.plane_above(part.high[axis])) : 0;
    }
  }
  return node;
}

/// Finds places for sets of siblings. Sets whose slots differ share a group of eight nodes, which
/// halves the trees' memory.
class GroupPacker {
 public:
  explicit GroupPacker(std::size_t first_free) : size_(round_up(first_free, wide_slots)) {}

  [[nodiscard]] std::size_t size() const { return size_; }

  /// The first node of a group in which `slots` were free.
  std::uint32_t place(std::uint32_t slots) {
    auto* found =
        std::ranges::find_if(open_.data(), open_.data() + open_.size(),
                             [&](const Open& group) { return (group.free & slots) == slots; });
    if (found == open_.data() + open_.size()) {
      found = &open_[size_ / wide_slots % open_.size()];
      *found = {.first = add_group(), .free = rays::group_members};
    }
    found->free ^= slots;
    return found->first;
  }

 private:
  struct Open {
    std::uint32_t first = 0;
    std::uint32_t free = 0;
  };

  std::uint32_t add_group() {
    if (size_ > rays::first_node_of(UINT32_MAX)) {
      throw InvalidArgument("the model has too many triangles: its trees would pass 2^27 nodes");
    }
    return static_cast<std::uint32_t>(std::exchange(size_, size_ + wide_slots));
  }

  std::array<Open, 32> open_;  ///< the newest groups
  std::size_t size_;
};

/// A node that is yet to be made, at a place that is already set aside.
struct Unmade {
  Grouping::Subtree subtree;
  std::uint32_t node = 0;
};

using Subtrees = std::array<Grouping::Subtree, wide_slots>;

/// All but the place of its children, whose subtrees it returns.
Subtrees make_node(const Grouping& grouping, const Unmade& task, WideTrees& trees) {
  const Grouping::Members members = grouping.members_of(task.subtree);
  Box box = members.count == 0 ? Box{.low = {}, .high = {}} : Box{};
  for (const Grouping::Member& member : members.slots) {
    box.add(member.box);
  }
  const Slots slots = arrange(members, box);
  rays::WideNode& node = trees.nodes[task.node] = wide_node_around(slots, box);
  Subtrees below;
  for (std::size_t slot = 0; slot < wide_slots; ++slot) {
    trees.leaves[std::size_t{task.node} * wide_slots + slot] = slots[slot].leaf;
    below[slot] = slots[slot].subtree;
    node.children() |= below[slot].slots != 0 ? 1U << slot : 0U;
  }
  return below;
}

/// Makes one level of all the trees, and returns the next.
std::vector<Unmade> make_level(const Grouping& grouping, std::span<const Unmade> tasks,
                               GroupPacker& packer, WideTrees& trees) {
  trees.nodes.resize(packer.size());
  trees.leaves.resize(packer.size() * wide_slots);
  std::vector<Subtrees> below(tasks.size());
  constexpr std::size_t run = 256;
  for_each_in_turn(divide_up(tasks.size(), run), [&](std::size_t turn) {
    for (std::size_t at = turn * run; at < std::min(tasks.size(), (turn + 1) * run); ++at) {
      below[at] = make_node(grouping, tasks[at], trees);
    }
  });

  std::vector<Unmade> next;
  for (std::size_t at = 0; at < tasks.size(); ++at) {
    rays::Group& children = trees.nodes[tasks[at].node].children();
    const std::uint32_t first = children != 0 ? packer.place(children) : 0;
    for (std::uint32_t left = children; left != 0; left &= left - 1) {
      const auto slot = static_cast<std::uint32_t>(std::countr_zero(left));
      next.push_back({.subtree = below[at][slot], .node = first + slot});
      children |= rays::group_of(first + slot);
    }
  }
  return next;
}

}  // namespace

WideTrees widen_trees(std::span<const rays::Node> nodes, std::size_t count) {
  const Grouping grouping(nodes, count);
  std::vector<Unmade> tasks(count);
  for (std::uint32_t root = 0; root < count; ++root) {
    tasks[root] = {.subtree = grouping.whole(root), .node = root};
  }
  GroupPacker packer(count);
  WideTrees trees;
  for (; !tasks.empty(); ++trees.depth) {
    tasks = make_level(grouping, tasks, packer, trees);
  }
  return trees;
}

}  // namespace peakline::detail
