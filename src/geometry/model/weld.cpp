#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "geometry/model/mix.hpp"
#include "geometry/model/steps.hpp"
#include "geometry/model/vectors.hpp"

namespace peakline::detail {
namespace {

using namespace vectors;

double largest_component(const Vec3& a) {
  return std::max({std::abs(a.x), std::abs(a.y), std::abs(a.z)});
}

/// The widest gap that rounding explains. The mesher's arithmetic errs in proportion to the size
/// of the model, and storing a coordinate in proportion to its distance from the origin.
double rounding_width(const Mesh& mesh) {
  constexpr double share_of_size = 1e-12;
  constexpr double share_of_distance = 8 * std::numeric_limits<double>::epsilon();
  Vec3 low = mesh.vertices[mesh.triangles.front()[0]];
  Vec3 high = low;
  for (const Triangle& triangle : mesh.triangles) {
    for (const std::uint32_t vertex : triangle) {
      const auto [x, y, z] = mesh.vertices[vertex];
      low = {std::min(low.x, x), std::min(low.y, y), std::min(low.z, z)};
      high = {std::max(high.x, x), std::max(high.y, y), std::max(high.z, z)};
    }
  }
  return std::max(
      {share_of_size * largest_component(high - low), share_of_distance * largest_component(low),
       share_of_distance * largest_component(high), std::numeric_limits<double>::min()});
}

/// A hashed grid of vertices, no two of which are within `width` of each other.
class DistinctVertices {
 public:
  DistinctVertices(const std::vector<Vec3>& vertices, std::size_t capacity, double width)
      : vertices_(&vertices),
        width_(width),
        heads_(std::bit_ceil(capacity), none),
        next_(vertices.size()) {}

  /// An earlier vertex near this one; else the vertex itself, which is then added.
  std::uint32_t find_or_add(std::uint32_t vertex) {
    const Vec3& point = (*vertices_)[vertex];
    for (auto x = cell(point.x - width_); x <= cell(point.x + width_); ++x) {
      for (auto y = cell(point.y - width_); y <= cell(point.y + width_); ++y) {
        for (auto z = cell(point.z - width_); z <= cell(point.z + width_); ++z) {
          if (const std::uint32_t near = search(head(x, y, z), point); near != none) {
            return near;
          }
        }
      }
    }
    std::uint32_t& first = head(cell(point.x), cell(point.y), cell(point.z));
    next_[vertex] = first;
    first = vertex;
    return vertex;
  }

 private:
  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

  // Cells are wide enough that most searches stay in one, and zero is in the middle of one.
  [[nodiscard]] std::int64_t cell(double coordinate) const {
    return static_cast<std::int64_t>(std::floor(coordinate / (16 * width_) + 0.5));
  }

  std::uint32_t& head(std::int64_t x, std::int64_t y, std::int64_t z) {
    std::uint64_t hash = 0;
    for (const std::int64_t index : {x, y, z}) {
      hash = mix_into(hash, static_cast<std::uint64_t>(index));
    }
    return heads_[hash & (heads_.size() - 1)];
  }

  [[nodiscard]] std::uint32_t search(std::uint32_t vertex, const Vec3& point) const {
    while (vertex != none && largest_component((*vertices_)[vertex] - point) > width_) {
      vertex = next_[vertex];
    }
    return vertex;
  }

  const std::vector<Vec3>* vertices_;
  double width_;
  std::vector<std::uint32_t> heads_;
  std::vector<std::uint32_t> next_;
};

}  // namespace

bool weld(Mesh& mesh, const std::vector<std::uint32_t>& candidates) {
  if (candidates.empty()) {
    return false;
  }
  DistinctVertices distinct(mesh.vertices, candidates.size(), rounding_width(mesh));
  std::vector<std::uint32_t> replacement(mesh.vertices.size());
  std::iota(replacement.begin(), replacement.end(), 0U);
  bool welded = false;
  for (const std::uint32_t vertex : candidates) {
    replacement[vertex] = distinct.find_or_add(vertex);
    welded = welded || replacement[vertex] != vertex;
  }
  for (Triangle& triangle : mesh.triangles) {
    for (std::uint32_t& vertex : triangle) {
      vertex = replacement[vertex];
    }
  }
  return welded;
}

}  // namespace peakline::detail
