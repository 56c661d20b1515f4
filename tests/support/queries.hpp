#pragma once

#include <array>
#include <limits>
#include <ostream>
#include <peakline/scene.hpp>
#include <vector>

#include "support/devices.hpp"
#include "support/rays.hpp"

namespace peakline {

std::ostream& operator<<(std::ostream& out, const Hit& hit);
std::ostream& operator<<(std::ostream& out, const Segment& segment);

}  // namespace peakline

namespace peakline::test {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr std::array every_precision{Precision::f64, Precision::f32};
inline constexpr std::array every_orientation{Orientation::exiting, Orientation::entering,
                                              Orientation::any};

struct Tracked {
  Track track;
  std::vector<Segment> segments;  ///< those that were stored
};

/// The batched queries, from host vectors to host vectors. Outputs are poisoned first.
class OnScene : public OnDevice {
 protected:
  void SetUp() override;

  [[nodiscard]] Scene scene_of(Mesh mesh) const { return Scene(Model(std::move(mesh)), device()); }

  std::vector<Hit> fired(const Scene& scene, InVolume volume, const std::vector<Ray>& rays,
                         const BatchOptions& options = {});
  std::vector<double> distances(const Scene& scene, InVolume volume, const std::vector<Ray>& rays,
                                const BatchOptions& options = {});
  std::vector<std::uint8_t> blocked(const Scene& scene, InVolume volume,
                                    const std::vector<Ray>& rays, const BatchOptions& options = {});
  std::vector<std::uint8_t> inside(const Scene& scene, InVolume volume,
                                   const std::vector<Ray>& rays);
  std::vector<std::int32_t> located(const Scene& scene, const std::vector<Ray>& rays);
  std::vector<double> nearest(const Scene& scene, InVolume volume, const std::vector<Vec3>& points);
  std::vector<Tracked> tracked(const Scene& scene, const std::vector<Ray>& rays,
                               std::size_t places = 8);

  /// Every crossing of each ray, counted by firing again with the earlier hits as its history.
  std::vector<int> crossings(const Scene& scene, std::int32_t volume, const std::vector<Ray>& rays,
                             Orientation orientation, Precision precision);

  template <class T>
  Buffer<T> poisoned(std::size_t count) {
    Buffer<T> buffer(device(), count);
    fill_bytes(stream(), buffer, 0xA5);
    return buffer;
  }
};

[[nodiscard]] std::vector<Vec3> origins_of(const std::vector<Ray>& rays);
[[nodiscard]] std::size_t count_misses(const std::vector<Hit>& hits);

/// Matches a Segment.
inline auto runs(double length, std::int32_t volume, std::int32_t surface) {
  return testing::FieldsAre(testing::DoubleNear(length, 1e-12), volume, surface);
}

}  // namespace peakline::test
