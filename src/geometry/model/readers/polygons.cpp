#include "geometry/model/readers/polygons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <peakline/error.hpp>
#include <span>

#include "geometry/model/vectors.hpp"

namespace peakline::detail {
namespace {

using namespace vectors;

// Finding the ears can take cubic time.
constexpr std::size_t most_concave_corners = 1000;

/// What is left of a face while triangles are cut from it.
class Outline {
 public:
  Outline(Mesh& mesh, std::span<const std::uint32_t> corners)
      : mesh_(&mesh), corners_(corners.begin(), corners.end()) {
    for (std::size_t index = 2; index < corners.size(); ++index) {
      normal_ = normal_ + area_normal(mesh, {corners[0], corners[index - 1], corners[index]});
    }
  }

  /// Whether a fan from the first corner stays inside.
  [[nodiscard]] bool is_fan() const {
    for (std::size_t index = 2; index < corners_.size(); ++index) {
      if (leftward(corners_[0], corners_[index - 1], corners_[index]) < 0) {
        return false;
      }
    }
    return true;
  }

  /// Stops at a triangle, or at an outline that has no ear because it crosses itself.
  void cut_ears() {
    std::size_t tip = 0;
    for (std::size_t tried = 0; corners_.size() > 3 && tried < corners_.size();) {
      const std::size_t count = corners_.size();
      tip %= count;
      const Triangle ear{corners_[(tip + count - 1) % count], corners_[tip],
                         corners_[(tip + 1) % count]};
      if (is_ear(ear)) {
        mesh_->triangles.push_back(ear);
        corners_.erase(corners_.begin() + static_cast<std::ptrdiff_t>(tip));
        tried = 0;
      } else {
        ++tip;
        ++tried;
      }
    }
  }

  void cut_fan() {
    for (std::size_t index = 2; index < corners_.size(); ++index) {
      mesh_->triangles.push_back({corners_[0], corners_[index - 1], corners_[index]});
    }
  }

 private:
  [[nodiscard]] double leftward(std::uint32_t from, std::uint32_t to, std::uint32_t point) const {
    return dot(area_normal(*mesh_, {from, to, point}), normal_);
  }

  [[nodiscard]] bool is_ear(const Triangle& ear) const {
    return leftward(ear[0], ear[1], ear[2]) > 0 &&
           std::ranges::none_of(corners_, [&](std::uint32_t corner) {
             return std::ranges::count(ear, corner) == 0 && leftward(ear[2], ear[0], corner) >= 0 &&
                    leftward(ear[0], ear[1], corner) >= 0 && leftward(ear[1], ear[2], corner) >= 0;
           });
  }

  Mesh* mesh_;
  std::vector<std::uint32_t> corners_;
  Vec3 normal_{};
};

}  // namespace

Mesh triangulate(Polygons polygons) {
  Mesh mesh;
  mesh.vertices = std::move(polygons.vertices);
  for (std::size_t face = 0; face < polygons.ends.size(); ++face) {
    const std::size_t first = face == 0 ? 0 : polygons.ends[face - 1];
    const auto corners = std::span(polygons.corners).subspan(first, polygons.ends[face] - first);
    Outline outline(mesh, corners);
    if (!outline.is_fan()) {
      if (corners.size() > most_concave_corners) {
        throw InvalidArgument(fmt::format(
            "face {} is concave and has {} corners, of at most {}; export triangles instead",
            face + 1, corners.size(), most_concave_corners));
      }
      outline.cut_ears();
    }
    outline.cut_fan();
  }
  return mesh;
}

}  // namespace peakline::detail
