#pragma once

#include <algorithm>
#include <cstdint>
#include <peakline/model.hpp>
#include <span>
#include <vector>

namespace peakline::detail {

/// One triangle's side, seen from the lower-numbered of its two vertices.
struct EdgeUse {
  std::uint32_t high_vertex;
  std::uint32_t triangle;
  bool ascends;  ///< whether the triangle runs from the low vertex to the high one
};

/// The triangles' sides, grouped by edge. A side that starts and ends at one vertex is left out.
class EdgeTable {
 public:
  explicit EdgeTable(const Mesh& mesh);

  /// Calls `visit(low_vertex, uses)` once for each edge.
  template <class Visit>
  void for_each_edge(Visit visit) const {
    for (std::uint32_t low = 0; low + 1 < starts_.size(); ++low) {
      const EdgeUse* const end = uses_.data() + starts_[low + 1];
      for (const EdgeUse* first = uses_.data() + starts_[low]; first != end;) {
        const EdgeUse* const next = std::find_if(
            first, end, [&](const EdgeUse& use) { return use.high_vertex != first->high_vertex; });
        visit(low, std::span(first, next));
        first = next;
      }
    }
  }

 private:
  std::vector<std::uint32_t> starts_;  // of each low vertex's uses
  std::vector<EdgeUse> uses_;
};

}  // namespace peakline::detail
