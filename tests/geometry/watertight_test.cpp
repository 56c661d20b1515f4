#include <cmath>

#include "support/meshes.hpp"
#include "support/queries.hpp"

namespace peakline::test {
namespace {

using testing::Each;

/// Splits every triangle at a point `height` of the way from an edge to the far corner, and adds
/// one with no area along that edge. The shape stays the same.
Mesh with_slivers(const Mesh& plain, double height) {
  Mesh mesh;
  mesh.vertices = plain.vertices;
  for (const auto& [a, b, c] : plain.triangles) {
    const Vec3 middle = plus(plus({}, 0.5, plain.vertices[a]), 0.5, plain.vertices[b]);
    const auto split = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.push_back(plus(middle, height, plus(plain.vertices[c], -1, middle)));
    mesh.triangles.insert(mesh.triangles.end(),
                          {{a, b, split}, {b, c, split}, {c, a, split}, {a, a, b}});
  }
  return mesh;
}

class Watertight : public OnScene {
 protected:
  /// For a convex volume 1 and origins inside it.
  void expect_one_way_out(const Scene& scene, const std::vector<Ray>& rays) {
    for (const Precision precision : every_precision) {
      SCOPED_TRACE(precision == Precision::f64 ? "f64" : "f32");
      EXPECT_EQ(count_misses(fired(scene, 1, rays, {.precision = precision})), 0);
      EXPECT_THAT(net_exits(scene, rays, precision), Each(1));
    }
    EXPECT_THAT(located(scene, rays), Each(1));
  }

  std::vector<int> net_exits(const Scene& scene, const std::vector<Ray>& rays,
                             Precision precision) {
    std::vector<int> net = crossings(scene, 1, rays, Orientation::exiting, precision);
    const std::vector<int> entries = crossings(scene, 1, rays, Orientation::entering, precision);
    std::ranges::transform(net, entries, net.begin(), std::minus());
    return net;
  }

  static std::vector<Ray> at_every_seam(const Scene& scene, const Vec3& origin) {
    return aimed_at(vertices_and_midpoints(scene.model().mesh(), 1), origin);
  }

  void expect_the_same_hits_after(double scale, const Vec3& shift, double tolerance) {
    Mesh mesh = sphere(5, 2);
    std::vector<Ray> rays = random_rays(500, 2);
    const std::vector<Hit> expected = fired(scene_of(mesh), 1, rays);
    for (Vec3& vertex : mesh.vertices) {
      vertex = plus(shift, scale, vertex);
    }
    for (Ray& ray : rays) {
      ray.origin = plus(shift, scale, ray.origin);
    }
    const Scene scene = scene_of(mesh);
    const std::vector<Hit> hits = fired(scene, 1, rays);
    const std::vector<Hit> rough = fired(scene, 1, rays, {.precision = Precision::f32});
    for (std::size_t i = 0; i < rays.size(); ++i) {
      ASSERT_EQ(hits[i].triangle, expected[i].triangle) << "ray " << i;
      ASSERT_NEAR(hits[i].distance / scale, expected[i].distance, tolerance) << "ray " << i;
      ASSERT_NEAR(rough[i].distance / scale, expected[i].distance, 1e-4) << "f32 ray " << i;
    }
    expect_one_way_out(scene, at_every_seam(scene, shift));
  }
};
INSTANTIATE_TEST_SUITE_P(On, Watertight, every_back_end(), back_end_name);

TEST_P(Watertight, CrossesEveryVertexAndEdgeExactlyOnce) {
  for (const Mesh& mesh : {cube(5), sphere(5, 3)}) {
    const Scene scene = scene_of(mesh);
    for (const Vec3& origin : {Vec3{}, Vec3{1, 1, 1}, Vec3{0.3, -1.7, 2.1}}) {
      const std::vector<Ray> rays = at_every_seam(scene, origin);
      ASSERT_EQ(rays.size(), 2 * mesh.triangles.size() + 2);  // Euler's formula
      const std::vector<double> found = distances(scene, 1, rays);
      for (std::size_t i = 0; i < rays.size(); ++i) {
        ASSERT_NEAR(found[i], length_of(rays[i].direction), 1e-12) << "ray " << i;
      }
      for (const Precision precision : every_precision) {
        EXPECT_THAT(crossings(scene, 1, rays, Orientation::exiting, precision), Each(1));
        EXPECT_THAT(crossings(scene, 1, rays, Orientation::any, precision), Each(1));
      }
    }
  }
}

TEST_P(Watertight, LeavesAsOftenAsItEntersWhereItGrazes) {
  for (const Mesh& mesh : {cube(5), sphere(5, 2)}) {
    const Scene scene = scene_of(mesh);
    // In the plane of a cube's face, on the line of an edge, on a diagonal, and nowhere special.
    for (const Vec3& origin : {Vec3{-10, 5, 0}, Vec3{-10, 5, 5}, Vec3{9, 9, 9}, Vec3{7.1, -8, 3}}) {
      const std::vector<Ray> rays = at_every_seam(scene, origin);
      for (const Precision precision : every_precision) {
        EXPECT_THAT(net_exits(scene, rays, precision), Each(0));
      }
      EXPECT_THAT(located(scene, rays), Each(complement));
      for (const Tracked& one : tracked(scene, rays)) {
        ASSERT_EQ(one.track.lost_in, complement);
      }
    }
  }
}

TEST_P(Watertight, GivesTheSameHitsAMillionUnitsAway) {
  expect_the_same_hits_after(1, {1e6, -1e6, 1e6}, 1e-8);
}

TEST_P(Watertight, GivesTheSameHitsAMillionTimesSmaller) {
  expect_the_same_hits_after(1e-6, {}, 1e-12);
}

TEST_P(Watertight, GivesTheSameHitsAmongSliversAndTrianglesWithNoArea) {
  const Scene plain = scene_of(cube(5));
  for (const double height : {0.0, 1e-13, 1e-7}) {
    SCOPED_TRACE(height);
    const Scene scene = scene_of(with_slivers(cube(5), height));
    std::vector<Ray> rays = random_rays(200, 4);
    for (const Vec3& origin : {Vec3{}, Vec3{0.3, -1.7, 2.1}}) {
      std::ranges::copy(at_every_seam(scene, origin), std::back_inserter(rays));
    }
    EXPECT_THAT(distances(scene, 1, rays),
                testing::Pointwise(testing::DoubleNear(1e-9), distances(plain, 1, rays)));
    EXPECT_THAT(nearest(scene, 1, origins_of(rays)),
                testing::Pointwise(testing::DoubleNear(1e-9), nearest(plain, 1, origins_of(rays))));
    expect_one_way_out(scene, rays);
  }
}

TEST_P(Watertight, GoesOnFromTheSurfaceThatItHasJustCrossed) {
  const Scene scene = scene_of(sphere(5, 2));
  std::vector<Ray> rays = aimed_at(origins_of(random_rays(500, 2)), {9, 7, -8});
  const std::vector<double> in = distances(scene, complement, rays);
  std::vector<double> chords = distances(scene, 1, rays);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    // Rounding leaves some of these just short of the surface, and some just past it.
    rays[i].origin = plus(rays[i].origin, in[i] / length_of(rays[i].direction), rays[i].direction);
    chords[i] -= in[i];
  }
  EXPECT_THAT(distances(scene, 1, rays), testing::Pointwise(testing::DoubleNear(1e-12), chords));
  const std::vector<Tracked> tracks = tracked(scene, rays);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    ASSERT_EQ(tracks[i].track.lost_in, complement) << "ray " << i;
    ASSERT_FALSE(tracks[i].segments.empty()) << "ray " << i;
    ASSERT_THAT(tracks[i].segments.back(), runs(chords[i], 1, 1)) << "ray " << i;
  }
}

}  // namespace
}  // namespace peakline::test
