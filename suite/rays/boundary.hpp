#pragma once

#include <peakline/model.hpp>
#include <vector>

#include "rays/vectors.hpp"

namespace peakline::suite {

/// One of a volume's triangles, turned so that its normal points out.
struct Facet {
  Vec3 a, b, c;
  std::int32_t surface;
  std::uint32_t triangle;

  [[nodiscard]] Vec3 normal() const { return cross(b - a, c - a); }
};

using Boundary = std::vector<Facet>;

[[nodiscard]] Boundary boundary_of(const Model& model, std::int32_t volume);

[[nodiscard]] Box box_of(const Boundary& boundary);
[[nodiscard]] Box box_of(const Model& model);

}  // namespace peakline::suite
