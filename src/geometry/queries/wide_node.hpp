#pragma once

// An eight-wide tree in device memory, for batches of `fire` and `occluded` on CUDA.

#include <cstdint>

namespace peakline::detail::rays {

inline constexpr std::uint32_t wide_slots = 8;

/// Some of eight nodes that lie side by side: the first one's index over 8, above a bit for each.
using Group = std::uint32_t;
inline constexpr Group group_members = 0xFF;

[[nodiscard]] constexpr bool has_members(Group group) { return (group & group_members) != 0; }

[[nodiscard]] constexpr Group group_of(std::uint32_t node) {
  return node / wide_slots << wide_slots | 1U << node % wide_slots;
}

[[nodiscard]] constexpr std::uint32_t first_node_of(Group group) {
  return (group >> wide_slots) * wide_slots;
}

/// The slots that lie first along an axis for a ray. Bit `axis` of a slot's number says whether its
/// child lies toward the high end.
[[nodiscard]] constexpr std::uint32_t nearer_slots(int axis, bool is_descending) {
  const std::uint32_t low = 0x0F3355U >> (8 * axis) & group_members;
  return is_descending ? low ^ group_members : low;
}

/// The bit of the member to visit first, given `nearer_slots` for each axis.
[[nodiscard]] constexpr std::uint32_t nearest_member(std::uint32_t members,
                                                     const std::uint32_t* nearer) {
  for (int axis = 2; axis >= 0; --axis) {
    members = (members & nearer[axis]) != 0 ? members & nearer[axis] : members;
  }
  return members;
}

// The word of a grid, as a signed integer, is the grid's origin in `grid_origin_unit`s.
// Shifted left by `grid_step_shift` and taken as a float, it is the step in `grid_step_unit`s.
inline constexpr float grid_origin_unit = 0x1p-30F;
inline constexpr float grid_step_unit = 0x1p-54F;
inline constexpr std::uint32_t grid_step_shift = 23;

/// Every plane is at least this many steps outside its child, so that it can be tested in f16.
inline constexpr double plane_clearance = 0.375;

/// Its four rows are alike, so that they can be loaded in any order.
struct alignas(64) WideNode {
  struct alignas(16) Row {
    std::uint8_t planes[3][2][2];  ///< by axis, of two slots, low and high: steps from the origin
    std::uint32_t word;            ///< the grid along the row's axis; in the last row, `children`
  } rows[4];

  /// Those that are nodes; the others are leaves or unused.
  [[nodiscard]] constexpr Group children() const { return rows[3].word; }
  [[nodiscard]] constexpr Group& children() { return rows[3].word; }
};

struct WideView {
  const WideNode* nodes;        ///< a volume's root has the index that it has in the four-wide tree
  const std::uint32_t* leaves;  ///< for each slot of each node; no_child for an unused one
  std::uint32_t depth;          ///< in nodes, of the deepest tree
};

}  // namespace peakline::detail::rays
