#pragma once

#include <peakline/benchmark.hpp>

#include "rays/boundary.hpp"

namespace peakline::suite {

/// Whether one volume holds each of many points, spread evenly through a box round it.
struct RayContains {
  Model model;
  std::int32_t volume;
  Span<const Ray> rays;
  Span<std::uint8_t> answers;

  explicit RayContains(Case& setup);

  [[nodiscard]] Work work() const { return {.amount = static_cast<double>(rays.size())}; }
  [[nodiscard]] Mismatch check(Stream& stream) const;

 private:
  [[nodiscard]] Mismatch check_all(Stream& stream) const;

  Case* setup_;
  Boundary boundary_;
  Box box_;
};

}  // namespace peakline::suite
