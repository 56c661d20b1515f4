#include <cmath>

#include "support/meshes.hpp"
#include "support/queries.hpp"

namespace peakline::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

constexpr Ray from_centre{{0, 0, 0}, along_x};
constexpr Ray from_outside{{-10, 0, 0}, along_x};

class Fire : public OnScene {};
INSTANTIATE_TEST_SUITE_P(On, Fire, every_back_end(), back_end_name);

TEST_P(Fire, MeetsACubeOnTheDiagonalOfAFace) {
  const Scene scene = scene_of(cube(5));
  const std::vector<Ray> rays{from_centre, {{3, 0, 0}, along_x}};
  EXPECT_THAT(distances(scene, 1, rays), ElementsAre(5, 2));
  EXPECT_THAT(distances(scene, 1, rays, {.precision = Precision::f32}),
              testing::Pointwise(testing::DoubleNear(1e-5), {5.0, 2.0}));
}

TEST_P(Fire, NamesTheSurfaceAndTheTriangle) {
  const Scene scene = scene_of(separate_cubes({{9, {20, 0, 0}, 1}, {4, {}, 5}}));
  const Hit hit = fired(scene, 4, {{{0, 1, 2}, along_x}}).front();
  ASSERT_EQ(hit.surface, 4);
  EXPECT_THAT(scene.model().normal(4, hit.triangle), FieldsAre(1, 0, 0));
  EXPECT_THAT(fired(scene, 9, {{{0, 3, 0}, along_x}}),
              ElementsAre(FieldsAre(infinity, 0, no_triangle)));
}

TEST_P(Fire, TakesOnlyCrossingsOfTheOrientationAskedFor) {
  const Scene scene = scene_of(cube(5));
  const std::vector<Ray> rays{from_outside, from_centre, {{10, 0, 0}, along_x}};
  const auto crossing = [&](std::int32_t volume, Orientation orientation) {
    return distances(scene, volume, rays, {.orientation = orientation});
  };
  EXPECT_THAT(distances(scene, 1, rays), ElementsAre(15, 5, infinity));
  EXPECT_THAT(crossing(1, Orientation::entering), ElementsAre(5, infinity, infinity));
  EXPECT_THAT(crossing(1, Orientation::any), ElementsAre(5, 5, infinity));
  EXPECT_THAT(crossing(complement, Orientation::exiting), ElementsAre(5, infinity, infinity));
  EXPECT_THAT(crossing(complement, Orientation::entering), ElementsAre(15, 5, infinity));
}

TEST_P(Fire, MeasuresInTheModelsUnitsWhateverTheDirectionsLength) {
  const Scene scene = scene_of(cube(5));
  for (const double length : {2.0, 0.1, 1e-30, 1e30, 1e-200, 1e200}) {
    const std::vector<Ray> rays{{{}, {length, 0, 0}}, {{}, {0, -3 * length, 4 * length}}};
    EXPECT_THAT(distances(scene, 1, rays),
                testing::Pointwise(testing::DoubleNear(1e-14), {5.0, 6.25}))
        << length;
    EXPECT_THAT(distances(scene, 1, rays, {.precision = Precision::f32}),
                testing::Pointwise(testing::DoubleNear(1e-5), {5.0, 6.25}))
        << length;
  }
}

TEST_P(Fire, HitsUpToTheLimitAndNoFurther) {
  const Scene scene = scene_of(cube(5));
  const std::vector<Ray> rays{from_centre, {{}, {2, 0, 0}}};
  for (const double limit : {-1.0, 0.0, 4.5, std::nextafter(5.0, 0.0)}) {
    EXPECT_THAT(distances(scene, 1, rays, {.limit = limit}), testing::Each(infinity)) << limit;
    EXPECT_THAT(blocked(scene, 1, rays, {.limit = limit}), ElementsAre(0, 0)) << limit;
  }
  EXPECT_THAT(distances(scene, 1, rays, {.limit = 5}), ElementsAre(5, 5));
  EXPECT_THAT(blocked(scene, 1, rays, {.limit = 5}), ElementsAre(1, 1));
  EXPECT_THAT(distances(scene, 1, {{{5, 1, 2}, along_x}}, {.limit = 0}), ElementsAre(0));
}

TEST_P(Fire, TakesALimitForEachRayInPlaceOfTheCommonOne) {
  const Scene scene = scene_of(cube(5));
  const std::vector<Ray> rays(4, from_centre);
  const auto limits = on_device<double>({4.5, 5, infinity, 0});
  const BatchOptions options{.limit = 1, .limits = limits};
  EXPECT_THAT(distances(scene, 1, rays, options), ElementsAre(infinity, 5, 5, infinity));
  EXPECT_THAT(blocked(scene, 1, rays, options), ElementsAre(0, 1, 1, 0));
}

TEST_P(Fire, SkipsTheTrianglesInEachRaysOwnHistory) {
  const Scene scene = scene_of(cube(5));
  const std::vector<Ray> rays(4, from_outside);
  const std::uint32_t in =
      fired(scene, 1, rays, {.orientation = Orientation::entering}).front().triangle;
  const std::uint32_t out = fired(scene, 1, rays).front().triangle;
  const auto history = on_device<std::uint32_t>(
      {no_triangle, no_triangle, in, no_triangle, out, no_triangle, out, in});
  const BatchOptions options{.orientation = Orientation::any, .history = history};
  EXPECT_THAT(distances(scene, 1, rays, options), ElementsAre(5, 15, 5, infinity));
  EXPECT_THAT(blocked(scene, 1, rays, options), ElementsAre(1, 1, 1, 0));
}

TEST_P(Fire, TakesRaysOfDifferentVolumesInOneBatch) {
  const Scene scene = scene_of(separate_cubes({{2'000'000'000, {20, 0, 0}, 1}, {4, {}, 5}}));
  const auto volumes = on_device<std::int32_t>({4, 2'000'000'000, complement, 4});
  const std::vector<Ray> rays(4, from_centre);
  EXPECT_THAT(distances(scene, volumes, rays), ElementsAre(5, 21, 19, 5));
  EXPECT_THAT(blocked(scene, volumes, rays, {.limit = 20}), ElementsAre(1, 0, 1, 1));
  EXPECT_THAT(inside(scene, volumes, rays), ElementsAre(1, 0, 0, 1));
  EXPECT_THAT(nearest(scene, volumes, origins_of(rays)), ElementsAre(5, 19, 5, 5));
}

TEST_P(Fire, GivesATieToTheLowestTriangle) {
  const Scene scene = scene_of(separate_cubes({{1, {}, 5}, {2, {}, 5}, {3, {}, 5}}));
  for (const Hit& hit :
       fired(scene, complement, random_rays(200, 4), {.orientation = Orientation::any})) {
    ASSERT_EQ(hit.surface, 1) << hit;
  }
}

TEST_P(Fire, IsOccludedExactlyWhereItHits) {
  const Scene scene = scene_of(sphere(5, 2));
  const std::vector<Ray> rays = random_rays(500, 6);
  for (const Precision precision : every_precision) {
    for (const Orientation orientation : every_orientation) {
      const BatchOptions options{.orientation = orientation, .limit = 4, .precision = precision};
      std::vector<std::uint8_t> expected;
      for (const double distance : distances(scene, 1, rays, options)) {
        expected.push_back(distance <= 4 ? 1 : 0);
      }
      ASSERT_THAT(expected, testing::IsSupersetOf({0, 1}));
      EXPECT_EQ(blocked(scene, 1, rays, options), expected);
    }
  }
}

}  // namespace
}  // namespace peakline::test
