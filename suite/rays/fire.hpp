#pragma once

#include <peakline/benchmark.hpp>

#include "rays/boundary.hpp"
#include "rays/promise.hpp"

namespace peakline::suite {

/// The nearest exit from one volume, for each of many rays that start in it.
struct RayFire {
  Model model;
  std::int32_t volume;
  Precision precision;
  Span<const Ray> rays;
  Span<Hit> hits;
  Promise promise;

  explicit RayFire(Case& setup);

  [[nodiscard]] Work work() const { return {.amount = static_cast<double>(rays.size())}; }
  [[nodiscard]] Mismatch check(Stream& stream) const;

 private:
  [[nodiscard]] Span<const Ray> rays_from_point() const;
  [[nodiscard]] Span<const Ray> rays_from_volume() const;
  [[nodiscard]] Mismatch check_all(Stream& stream) const;
  void count_errors_against_f64(Stream& stream) const;

  Case* setup_;
  Boundary boundary_;
};

}  // namespace peakline::suite
