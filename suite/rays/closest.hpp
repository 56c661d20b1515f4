#pragma once

#include <peakline/benchmark.hpp>

#include "rays/boundary.hpp"
#include "rays/promise.hpp"

namespace peakline::suite {

/// The distance to a volume's boundary from each of many points spread evenly through it.
struct RayClosest {
  Model model;
  std::int32_t volume;
  Span<const Vec3> points;
  Span<double> distances;
  Promise promise;

  explicit RayClosest(Case& setup);

  [[nodiscard]] Work work() const { return {.amount = static_cast<double>(points.size())}; }
  [[nodiscard]] Mismatch check(Stream& stream) const;

 private:
  [[nodiscard]] Mismatch check_all(Stream& stream) const;

  Case* setup_;
  Boundary boundary_;
};

}  // namespace peakline::suite
