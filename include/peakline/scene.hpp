#pragma once

// Ray queries. They are watertight: a line that passes through an edge or a vertex crosses exactly
// one of the triangles that meet there, or a pair that cancel. Of hits at one distance the lowest
// triangle wins, so every back end gives the same bits. The exception is f32 on Vulkan, which uses
// the device's own triangle test.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <peakline/device.hpp>
#include <peakline/model.hpp>
#include <peakline/ray.hpp>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>
#include <span>
#include <vector>

namespace peakline {

namespace detail {
struct SceneData;
}

enum class Precision : std::uint8_t {
  f64,
  /// Faster on most GPUs. Distances are good to about 1e-6 of the model's size, and a ray that
  /// starts that near a wall may be taken to start beyond it.
  f32,
};

struct RayOptions {
  Orientation orientation = Orientation::exiting;
  double limit = std::numeric_limits<double>::infinity();  ///< hits have 0 <= distance <= limit
  // NOLINTNEXTLINE(*-redundant-member-init): lets callers omit it
  std::span<const std::uint32_t> history = {};  ///< triangles to skip
  Precision precision = Precision::f64;
};

/// A model with its trees, on one device. It never changes, and copies are cheap.
class Scene {
 public:
  /// Builds the trees on the CPU's threads and, for another device, copies them there.
  /// A Vulkan device builds its own, for `fire` and `occluded` alone.
  /// Throws Unsupported if the device has no f64.
  explicit Scene(Model model, const Device& device = Device("cpu"));

  [[nodiscard]] const Model& model() const;
  [[nodiscard]] Device device() const;

  /// The device memory that it holds.
  [[nodiscard]] std::size_t size_bytes() const;

  // Single queries for host code, on a scene on the CPU; any number of threads may call them at
  // once. They mean what the batched calls below do, but bad input throws InvalidArgument.
  [[nodiscard]] Hit fire(std::int32_t volume, const Ray& ray, const RayOptions& options = {}) const;
  [[nodiscard]] bool occluded(std::int32_t volume, const Ray& ray,
                              const RayOptions& options = {}) const;
  [[nodiscard]] bool contains(std::int32_t volume, const Ray& ray) const;
  [[nodiscard]] std::int32_t find_volume(const Ray& ray) const;
  [[nodiscard]] double closest(std::int32_t volume, const Vec3& point) const;

  /// Throws Error, naming the volume and its material, if the ray is lost through a hole.
  [[nodiscard]] std::vector<Segment> track(const Ray& ray) const;

  [[nodiscard]] const detail::SceneData& data() const { return *data_; }

 private:
  std::shared_ptr<const detail::SceneData> data_;
};

/// One volume's id for a whole batch, or an id for each query.
struct InVolume {
  InVolume(std::int32_t id) : all(id) {}  // NOLINT(*-explicit-*)

  template <class Id>
  InVolume(const Span<Id>& ids) : each(ids), has_each(true) {}  // NOLINT(*-explicit-*)

  std::int32_t all = complement;
  Span<const std::int32_t> each;
  bool has_each = false;
};

// NOLINTBEGIN(*-redundant-member-init): lets callers omit them
struct BatchOptions {
  Orientation orientation = Orientation::exiting;
  double limit = std::numeric_limits<double>::infinity();
  Span<const double> limits = {};  ///< one for each ray, in place of `limit`

  /// Triangles to skip: the same number for each ray, ray after ray, padded with `no_triangle`.
  Span<const std::uint32_t> history = {};
  Precision precision = Precision::f64;
};
// NOLINTEND(*-redundant-member-init)

// The batched calls are ordered on the stream, which must be on the scene's device, and answer in
// the caller's order. They cannot throw for what lies in device memory: a query with a zero
// direction, a value that is not finite or an unknown volume gets distance NaN, false, or volume
// -1.

/// The nearest hit on the volume's surfaces.
void fire(Stream& stream, const Scene& scene, InVolume volume, Span<const Ray> rays, Span<Hit> hits,
          const BatchOptions& options = {});

/// 1 if `fire` would hit anything, else 0.
void occluded(Stream& stream, const Scene& scene, InVolume volume, Span<const Ray> rays,
              Span<std::uint8_t> answers, const BatchOptions& options = {});

/// 1 if the volume holds the ray's origin, else 0. An origin on the boundary is in the volume that
/// the ray points into.
void contains(Stream& stream, const Scene& scene, InVolume volume, Span<const Ray> rays,
              Span<std::uint8_t> answers);

/// The volume that holds each origin, as `contains` decides; of overlapping ones, the lowest id.
void find_volume(Stream& stream, const Scene& scene, Span<const Ray> rays,
                 Span<std::int32_t> volumes);

/// The distance to the volume's nearest triangle; infinity if it has none.
void closest(Stream& stream, const Scene& scene, InVolume volume, Span<const Vec3> points,
             Span<double> distances);

/// The volumes along each ray, the complement included, until it leaves the model for good.
/// `segments` has the same number of places for each ray, ray after ray; a longer track is cut
/// short there. A ray that is not valid has no segments and is lost in volume -1.
void track(Stream& stream, const Scene& scene, Span<const Ray> rays, Span<Track> tracks,
           Span<Segment> segments);

}  // namespace peakline
