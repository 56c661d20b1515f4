#include <cmath>

#include "support/meshes.hpp"
#include "support/queries.hpp"

namespace peakline::test {
namespace {

using testing::ElementsAre;

/// Every vertex, edge midpoint and a point within each triangle. The cubes' coordinates are short
/// binary fractions, so each lies exactly on the boundary.
std::vector<Vec3> boundary_points(const Mesh& mesh) {
  std::vector<Vec3> points = mesh.vertices;
  for (const auto& [a, b, c] : mesh.triangles) {
    const auto between = [](const Vec3& p, const Vec3& q) {
      return plus(plus({}, 0.5, p), 0.5, q);
    };
    const Vec3 middle = between(mesh.vertices[a], mesh.vertices[b]);
    points.insert(points.end(),
                  {middle, between(mesh.vertices[b], mesh.vertices[c]),
                   between(mesh.vertices[c], mesh.vertices[a]), between(middle, mesh.vertices[c])});
  }
  return points;
}

std::vector<Ray> in_each_direction(const std::vector<Vec3>& origins,
                                   const std::vector<Vec3>& directions) {
  std::vector<Ray> rays;
  for (const Vec3& origin : origins) {
    for (const Vec3& direction : directions) {
      rays.push_back({origin, direction});
    }
  }
  return rays;
}

std::vector<Vec3> oblique_directions() {
  std::vector<Vec3> directions;
  for (const Ray& ray : random_rays(12, 0)) {
    directions.push_back(ray.direction);
  }
  return directions;
}

class Points : public OnScene {};
INSTANTIATE_TEST_SUITE_P(On, Points, every_back_end(), back_end_name);

TEST_P(Points, AreInTheVolumeAroundThemOrElseInTheComplement) {
  const Scene scene = scene_of(separate_cubes({{30, {20, 0, 0}, 1}, {4, {}, 5}}));
  const std::vector<Ray> rays =
      in_each_direction({{0, 0, 0}, {20, 0, 0}, {10, 0, 0}, {-9, 0, 0}, {1e9, 0, 0}}, {along_x});
  EXPECT_THAT(located(scene, rays), ElementsAre(4, 30, 0, 0, 0));
  EXPECT_THAT(inside(scene, 4, rays), ElementsAre(1, 0, 0, 0, 0));
  EXPECT_THAT(inside(scene, 30, rays), ElementsAre(0, 1, 0, 0, 0));
  EXPECT_THAT(inside(scene, complement, rays), ElementsAre(0, 0, 1, 1, 1));
}

TEST_P(Points, AreInTheLowestOfOverlappingVolumes) {
  const Scene scene = scene_of(separate_cubes({{8, {}, 5}, {3, {4, 0, 0}, 3}}));
  const std::vector<Ray> rays =
      in_each_direction({{-2, 0, 0}, {3, 0, 0}, {6, 0, 0}}, {along_x, {-1, 0, 0}});
  EXPECT_THAT(located(scene, rays), ElementsAre(8, 8, 3, 3, 3, 3));
  EXPECT_THAT(inside(scene, 8, rays), ElementsAre(1, 1, 1, 1, 0, 0));
}

TEST_P(Points, OnATriangleEdgeOrVertexAreInExactlyOneVolume) {
  const Scene scene = scene_of(two_cubes_sharing_a_surface());
  const Mesh& mesh = scene.model().mesh();
  std::vector<Vec3> directions = oblique_directions();
  // These run along faces, edges and diagonals.
  directions.insert(
      directions.end(),
      {along_x, {-1, 0, 0}, {0, 1, 0}, {0, 0, -1}, {1, 1, 0}, {0, -1, 1}, {1, 1, 1}, {-1, 1, -1}});
  const std::vector<Ray> rays = in_each_direction(boundary_points(mesh), directions);
  const std::vector<std::int32_t> found = located(scene, rays);
  const std::array volumes{complement, mesh.volumes[0].id, mesh.volumes[1].id};
  EXPECT_THAT(found, testing::Each(testing::AnyOfArray(volumes)));
  for (const std::int32_t volume : volumes) {
    const std::vector<std::uint8_t> is_inside = inside(scene, volume, rays);
    for (std::size_t i = 0; i < rays.size(); ++i) {
      ASSERT_EQ(is_inside[i] != 0, found[i] == volume) << "volume " << volume << ", ray " << i;
    }
  }
}

TEST_P(Points, OnTheBoundaryAreInTheVolumeThatTheRayPointsInto) {
  const Scene scene = scene_of(two_cubes_sharing_a_surface());
  std::vector<Ray> rays =
      in_each_direction(boundary_points(scene.model().mesh()), oblique_directions());
  const std::vector<std::int32_t> found = located(scene, rays);
  for (Ray& ray : rays) {
    ray.origin = plus(ray.origin, 1e-3, ray.direction);
  }
  EXPECT_THAT(found, testing::Pointwise(testing::Eq(), located(scene, rays)));
}

TEST_P(Points, AreClosestToAFaceAnEdgeOrAVertex) {
  const Scene scene = scene_of(cube(5));
  const std::vector<Vec3> points{{-6, 0, 0}, {0, 0, 0},  {1, 3, -2}, {8, 9, 1},
                                 {6, 7, -7}, {5, 1, -2}, {5, 5, 5},  {0, 1e6, 0}};
  for (const std::int32_t volume : {1, complement}) {
    EXPECT_THAT(nearest(scene, volume, points),
                testing::Pointwise(testing::DoubleNear(1e-9),
                                   std::vector<double>{1, 5, 2, 5, 3, 0, 0, 1e6 - 5}));
  }
}

TEST_P(Points, AreInfinitelyFarFromAVolumeWithNoTriangles) {
  Mesh mesh = separate_cubes({{1, {}, 5}});
  mesh.volumes.push_back({2, "nothing"});
  const Scene scene = scene_of(mesh);
  const std::vector<Ray> rays{{{}, along_x}};
  EXPECT_THAT(nearest(scene, 2, origins_of(rays)), ElementsAre(infinity));
  EXPECT_THAT(distances(scene, 2, rays), ElementsAre(infinity));
  EXPECT_THAT(inside(scene, 2, rays), ElementsAre(0));
}

}  // namespace
}  // namespace peakline::test
