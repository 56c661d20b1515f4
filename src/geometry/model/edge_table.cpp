#include "geometry/model/edge_table.hpp"

#include <numeric>

namespace peakline::detail {
namespace {

template <class Visit>
void for_each_side(const Mesh& mesh, Visit visit) {
  for (std::uint32_t index = 0; index < mesh.triangles.size(); ++index) {
    const Triangle& triangle = mesh.triangles[index];
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const std::uint32_t from = triangle[corner];
      const std::uint32_t to = triangle[(corner + 1) % 3];
      if (from != to) {
        visit(std::min(from, to), EdgeUse{std::max(from, to), index, from < to});
      }
    }
  }
}

}  // namespace

// A counting sort by low vertex leaves only a few uses at a time to compare, so the time is linear.
EdgeTable::EdgeTable(const Mesh& mesh) : starts_(mesh.vertices.size() + 1) {
  for_each_side(mesh, [&](std::uint32_t low, EdgeUse) { ++starts_[low]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  uses_.resize(starts_.back());
  for_each_side(mesh, [&](std::uint32_t low, EdgeUse use) { uses_[--starts_[low]] = use; });
  for (std::size_t low = 0; low < mesh.vertices.size(); ++low) {
    std::ranges::sort(uses_.begin() + starts_[low], uses_.begin() + starts_[low + 1], {},
                      &EdgeUse::high_vertex);
  }
}

}  // namespace peakline::detail
