#pragma once

#include <array>
#include <peakline/detail/rays/dialect.hpp>
#include <span>
#include <vector>

#include "geometry/queries/box.hpp"
#include "geometry/queries/wide_node.hpp"

namespace peakline::detail {

/// Regroups four-wide trees into nodes of up to eight children, with the least total area. It takes
/// each tree as a binary one, whose best cuts are found from the leaves up (Ylitie, Karras and
/// Laine, 2017).
class Grouping {
 public:
  /// Some of a four-wide node's children, with all that is below them.
  struct Subtree {
    std::uint32_t node = 0;
    std::uint8_t slots = 0;  ///< a bit for each
  };

  /// A child of an eight-wide node.
  struct Member {
    Box box;
    std::uint32_t leaf = rays::no_child;
    Subtree subtree;  ///< without slots for a leaf
  };

  struct Members {
    std::array<Member, rays::wide_slots> slots;
    std::size_t count = 0;
  };

  /// For the trees whose roots are the first `count` nodes; on all threads.
  Grouping(std::span<const rays::Node> nodes, std::size_t count);

  [[nodiscard]] Subtree whole(std::uint32_t node) const;
  [[nodiscard]] Members members_of(Subtree subtree) const;

 private:
  /// Entry i is the least area of all the nodes below, if a subtree may fill i + 1 slots.
  using Costs = std::array<float, rays::wide_slots>;

  struct Priced {
    Box box;
    Costs costs{};
    std::uint8_t slots = 0;
  };

  struct Fork {
    std::uint8_t slots = 0;
    std::uint8_t first_side = 0;
    std::uint8_t first_share_as_node = 0;
    std::array<std::uint8_t, rays::wide_slots> first_share{};  ///< of i + 1 slots; 0 to stay whole
  };

  /// A four-wide node as a binary tree.
  struct Plan {
    Costs costs{};
    std::array<Fork, 3> forks;
    bool is_made = false;
  };

  const Costs& price(std::uint32_t node);
  [[nodiscard]] static Priced join(const Priced& first, const Priced& second, Fork& fork);
  void spread(Subtree subtree, std::size_t room, bool must_open, Members& members) const;

  std::span<const rays::Node> nodes_;
  std::vector<Plan> plans_;  ///< one for each node
};

}  // namespace peakline::detail
