#include <array>
#include <cmath>
#include <utility>

#include "geometry/model/edge_table.hpp"
#include "geometry/model/steps.hpp"
#include "geometry/model/vectors.hpp"

namespace peakline::detail {
namespace {

/// The triangles across the edges that exactly two triangles share.
struct Neighbours {
  std::array<std::uint32_t, 3> triangles{};
  std::array<bool, 3> disagrees{};
  std::uint8_t count = 0;

  void add(std::uint32_t triangle, bool faces_other_way) {
    triangles[count] = triangle;
    disagrees[count++] = faces_other_way;
  }
};

std::vector<Neighbours> find_neighbours(const Mesh& mesh) {
  std::vector<Neighbours> neighbours(mesh.triangles.size());
  EdgeTable(mesh).for_each_edge([&](std::uint32_t, std::span<const EdgeUse> uses) {
    if (uses.size() == 2) {
      const bool disagree = uses[0].ascends == uses[1].ascends;
      neighbours[uses[0].triangle].add(uses[1].triangle, disagree);
      neighbours[uses[1].triangle].add(uses[0].triangle, disagree);
    }
  });
  return neighbours;
}

void turn(Triangle& triangle) { std::swap(triangle[1], triangle[2]); }

}  // namespace

void align_neighbours(Mesh& mesh) {
  const std::vector<Neighbours> neighbours = find_neighbours(mesh);
  std::vector<bool> reached(neighbours.size());
  std::vector<bool> opposes_seed(neighbours.size());
  std::vector<std::uint32_t> patch;
  for (std::uint32_t seed = 0; seed < neighbours.size(); ++seed) {
    if (reached[seed]) {
      continue;
    }
    reached[seed] = true;
    patch.assign(1, seed);
    double lead_of_seed = 0;
    for (std::size_t next = 0; next < patch.size(); ++next) {
      const std::uint32_t triangle = patch[next];
      const double area = vectors::length(vectors::area_normal(mesh, mesh.triangles[triangle]));
      lead_of_seed += opposes_seed[triangle] ? -area : area;
      const Neighbours& around = neighbours[triangle];
      for (std::size_t side = 0; side < around.count; ++side) {
        if (const std::uint32_t other = around.triangles[side]; !reached[other]) {
          reached[other] = true;
          opposes_seed[other] = opposes_seed[triangle] != around.disagrees[side];
          patch.push_back(other);
        }
      }
    }
    for (const std::uint32_t triangle : patch) {
      if (opposes_seed[triangle] == (lead_of_seed >= 0)) {
        turn(mesh.triangles[triangle]);
      }
    }
  }
}

void turn_outward(Mesh& mesh) {
  const Measure measure = measure_volumes(mesh).back();
  // A flat sheet has no inside, and rounding must not decide which way it faces.
  if (measure.volume < -1e-14 * std::pow(measure.area, 1.5)) {
    std::ranges::for_each(mesh.triangles, turn);
  }
}

}  // namespace peakline::detail
