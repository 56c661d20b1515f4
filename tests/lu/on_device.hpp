#pragma once

#include <fmt/format.h>

#include "lu/trials.hpp"
#include "support/devices.hpp"

namespace peakline::test {

class LuOnDevice : public OnDevice {
 protected:
  /// Calls `visit(T{}, shape)` for each of the device's float types and each shape, until one
  /// fails.
  template <class Visit>
  void for_each_shape(const std::vector<Matrices>& shapes, const Visit& visit) {
    for (const Matrices& shape : shapes) {
      const auto traced = [&](auto zero, const char* type) {
        SCOPED_TRACE(
            fmt::format("{} n={} leading={} batch={}", type, shape.n, shape.leading, shape.batch));
        visit(zero, shape);
      };
      traced(float{}, "f32");
      if (device().info().has_f64) {
        traced(double{}, "f64");
      }
      if (HasFailure()) {
        return;
      }
    }
  }

  [[nodiscard]] bool is_gpu() const { return !device().info().is_cpu; }

  /// A size for each way of factoring: alone and in a batch, ragged and whole.
  [[nodiscard]] std::vector<Matrices> one_shape_a_path() const {
    std::vector<Matrices> shapes;
    for (const std::size_t n : {5U, 8U, 16U, 24U, 32U, 50U, 64U, 100U, 128U, 200U, 300U}) {
      shapes.push_back({.n = n});
      shapes.push_back({.n = n, .batch = is_gpu() && n <= 128 ? 150U : 3U});
    }
    if (is_gpu()) {
      shapes.insert(shapes.end(), {{.n = 600}, {.n = 1100}});
    }
    return shapes;
  }
};

}  // namespace peakline::test
