#pragma once

#include <functional>
#include <optional>
#include <peakline/benchmark.hpp>
#include <span>
#include <vector>

#include "rays/promise.hpp"

namespace peakline::suite {

/// From a checked model in host memory to trees on the device, ready for any query.
struct RayBuild {
  struct Built {
    /// Owns the trees, and gives the rays' exits from a volume.
    std::function<std::vector<Hit>(Stream&, std::int32_t, std::span<const Ray>)> fire;
    std::size_t bytes = 0;
    Promise promise;
  };

  Model model;
  std::optional<Built> built;  ///< emptied, untimed, before each call

  explicit RayBuild(Case& setup);

  [[nodiscard]] Work work() const {
    return {.amount = static_cast<double>(model.mesh().triangles.size())};
  }
  [[nodiscard]] Mismatch check(Stream& stream) const;

 private:
  [[nodiscard]] Mismatch check_volume(Stream& stream, const Built& trees, std::int32_t volume,
                                      double error) const;

  Case* setup_;
};

}  // namespace peakline::suite
