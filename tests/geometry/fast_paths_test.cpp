// A batch of `fire` takes shortcuts that a single query does not: beams for rays that run close
// together, and on CUDA coarser boxes. On the CPU a batch of `closest` skips triangles by their
// planes. None may change a bit of an answer.

#include <cmath>
#include <cstdlib>

#include "support/meshes.hpp"
#include "support/queries.hpp"
#include "support/values.hpp"

namespace peakline::test {
namespace {

class FastPaths : public OnScene {
 protected:
  /// CUDA sorts only large batches, unless it is tuned to.
  [[nodiscard]] std::size_t enough_to_sort() const {
    const bool is_tuned = std::getenv("PEAKLINE_TEST_SHAPES") != nullptr;
    return device().backend() == Backend::cuda && !is_tuned ? 8'400'001 : 270'001;
  }

  /// For each ray, where given.
  struct Extras {
    std::vector<std::int32_t> volumes;
    std::vector<double> limits;
    std::vector<std::uint32_t> history;
  };

  /// In volume 1, unless `extras` say otherwise. Single calls check a sample of a large batch.
  void expect_single_answers(const Scene& host, const Scene& scene, const std::vector<Ray>& rays,
                             const RayOptions& options, const Extras& extras = {}) {
    const bool has_extras = !extras.volumes.empty();
    const auto volumes = on_device(extras.volumes);
    const auto limits = on_device(extras.limits);
    const auto history = on_device(extras.history);
    const InVolume volume = has_extras ? InVolume(volumes) : InVolume(1);
    const BatchOptions batch{.orientation = options.orientation,
                             .limits = limits,
                             .history = history,
                             .precision = options.precision};
    const std::vector<Hit> hits = fired(scene, volume, rays, batch);
    const std::vector<std::uint8_t> flags = blocked(scene, volume, rays, batch);
    std::vector<Hit> expected = hits;
    const std::size_t stride = rays.size() / 100'000 | 1U;
    for (std::size_t i = 0; i < rays.size(); i += stride) {
      RayOptions single = options;
      if (has_extras) {
        single.limit = extras.limits[i];
        single.history = {&extras.history[i], 1};
      }
      const std::int32_t id = has_extras ? extras.volumes[i] : 1;
      if (host.model().has_volume(id)) {
        expected[i] = host.fire(id, rays[i], single);
      } else {
        ASSERT_TRUE(std::isnan(hits[i].distance)) << "ray " << i;
      }
      ASSERT_EQ(flags[i] != 0, expected[i].triangle != no_triangle) << "ray " << i;
    }
    EXPECT_TRUE(same_bits(hits, expected));
  }
};
INSTANTIATE_TEST_SUITE_P(On, FastPaths, every_back_end(), back_end_name);

/// From one point, within `spread` of the x axis. Every so often one goes through a seam.
std::vector<Ray> fan(std::size_t count, const Mesh& mesh, const Vec3& origin, double spread) {
  std::vector<Ray> rays = random_rays(count, 0, origin);
  for (Ray& ray : rays) {
    ray.direction = plus(along_x, spread, ray.direction);
  }
  std::size_t index = 0;
  for (const Ray& ray : aimed_at(vertices_and_midpoints(mesh, 1), origin)) {
    if (std::hypot(ray.direction.y, ray.direction.z) < spread * ray.direction.x) {
      rays[index += count / 100'000 | 1U] = ray;
    }
  }
  return rays;
}

TEST_P(FastPaths, KeepTheAnswersOfRaysFromOnePoint) {
  const Scene host{Model(sphere(5, 4))};
  const Scene scene(host.model(), device());
  const Mesh& mesh = host.model().mesh();
  expect_single_answers(host, scene, fan(enough_to_sort(), mesh, {1, 1, 1}, 0.2), {});
  // From outside, where some rays miss and the far side lies behind the near one.
  expect_single_answers(host, scene, fan(enough_to_sort(), mesh, {-9, 4, 0}, 0.2),
                        {.orientation = Orientation::any, .precision = Precision::f32});
}

TEST_P(FastPaths, KeepTheAnswersOfParallelRaysThatEachHaveTheirOwnOptions) {
  const Scene host{Model(sphere(5, 4))};
  const Scene scene(host.model(), device());
  std::vector<Ray> rays = random_rays(enough_to_sort(), 1, {0, 4, 2});
  for (Ray& ray : rays) {
    ray = {.origin = {6, ray.origin.y, ray.origin.z}, .direction = {-1, 0, 0}};
  }
  const std::vector<Hit> first = fired(scene, 1, rays, {.orientation = Orientation::any});
  Extras extras;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    constexpr std::array rare_volumes{complement, 42};
    extras.volumes.push_back(i % 999 < 2 ? rare_volumes.at(i % 999) : 1);
    extras.limits.push_back(static_cast<double>(i % 11) - 1);
    extras.history.push_back(i % 2 == 0 ? first[i].triangle : no_triangle);
  }
  expect_single_answers(host, scene, rays, {.orientation = Orientation::any}, extras);
}

/// Balls in a row toward the origin, each half the size of the last, down to far less than an f32
/// can tell apart. Their tree is deep, and its boxes are of every size.
Mesh shrinking_balls() {
  const Mesh ball = sphere(1, 1);
  Mesh mesh;
  for (int halvings = 0; halvings < 30; ++halvings) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (const Vec3& vertex : ball.vertices) {
      mesh.vertices.push_back(plus({}, std::ldexp(1, -halvings), plus({4, 0, 0}, 1, vertex)));
    }
    for (const auto& [a, b, c] : ball.triangles) {
      mesh.triangles.push_back({first + a, first + b, first + c});
    }
  }
  return mesh;
}

TEST_P(FastPaths, KeepTheAnswersOfRaysThatGrazeBoxesOfEverySize) {
  const Scene host{Model(shrinking_balls())};
  const Scene scene(host.model(), device());
  // A vertex lies on the sides of its triangles' boxes, and these run along them or nearly so.
  std::vector<Ray> rays;
  for (const Vec3& vertex : host.model().mesh().vertices) {
    for (const double tilt : {0.0, 1e-12, -1e-5, 1e-3, 0.7}) {
      const std::array<Vec3, 3> directions{{{1, tilt, 0}, {tilt, -1, -tilt}, {0.3, tilt, 1}}};
      for (const Vec3& direction : directions) {
        const std::array distances{0.0, vertex.x, 10.0, 1e4, 1e17, 1e22, 1e40};
        const double distance = distances.at(random_bits(rays.size()) % distances.size());
        rays.push_back({.origin = plus(vertex, -distance, direction), .direction = direction});
      }
    }
  }
  for (const Precision precision : every_precision) {
    expect_single_answers(host, scene, rays,
                          {.orientation = Orientation::any, .precision = precision});
  }
}

TEST_P(FastPaths, KeepTheDistancesOfPointsNearAndFar) {
  const Scene host{Model(shrinking_balls())};
  const Scene scene(host.model(), device());
  const std::vector<Vec3>& vertices = host.model().mesh().vertices;
  const std::vector<Ray> ways = random_rays(4 * vertices.size(), 0);
  std::vector<Vec3> points;
  std::vector<double> expected;
  for (std::size_t i = 0; i < ways.size(); ++i) {
    const std::array distances{0.0, 1e-9, vertices[i / 4].x / 8, 10.0, 1e4, 1e17};
    points.push_back(
        plus(vertices[i / 4], distances.at(random_bits(i) % distances.size()), ways[i].direction));
    expected.push_back(host.closest(1, points.back()));
  }
  EXPECT_TRUE(same_bits(nearest(scene, 1, points), expected));
  // The boxes are in floats, whose range these points' squares pass, and then the points too.
  for (const double far : {1e22, 1e40, 1e100}) {
    EXPECT_NEAR(host.closest(1, {0, -far, 0}) / far, 1, 1e-12);
    EXPECT_NEAR(nearest(scene, 1, {{far, 0, 0}}).at(0) / far, 1, 1e-12);
  }
}

}  // namespace
}  // namespace peakline::test
