#include "support/meshes.hpp"
#include "support/queries.hpp"

namespace peakline::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

constexpr Ray from_the_left{{-10, 0, 0}, along_x};

double length_in(const Tracked& tracked, std::int32_t volume) {
  double length = 0;
  for (const Segment& segment : tracked.segments) {
    length += segment.volume == volume ? segment.length : 0;
  }
  return length;
}

/// The ray's length within a cube of half width 5.
double chord_of_cube(const Ray& ray, const Vec3& centre) {
  const Vec3 offset = plus(centre, -1, ray.origin);
  double in = 0;
  double out = infinity;
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    const double one_face = (offset.*axis - 5) / ray.direction.*axis;
    const double other_face = (offset.*axis + 5) / ray.direction.*axis;
    in = std::max(in, std::min(one_face, other_face));
    out = std::min(out, std::max(one_face, other_face));
  }
  return std::max(out - in, 0.0) * length_of(ray.direction);
}

class Tracks : public OnScene {};
INSTANTIATE_TEST_SUITE_P(On, Tracks, every_back_end(), back_end_name);

TEST_P(Tracks, ListEveryVolumeUntilTheyLeaveTheModel) {
  const Scene scene = scene_of(separate_cubes({{30, {20, 0, 0}, 1}, {4, {}, 5}}));
  const auto tracks = tracked(scene, {from_the_left, {{}, {-2, 0, 0}}, {{0, 9, 0}, along_x}});
  EXPECT_THAT(tracks[0].segments,
              ElementsAre(runs(5, 0, 4), runs(10, 4, 4), runs(14, 0, 30), runs(2, 30, 30)));
  EXPECT_THAT(tracks[0].track, FieldsAre(4, complement));
  EXPECT_THAT(tracks[1].segments, ElementsAre(runs(5, 4, 4)));
  EXPECT_THAT(tracks[2].track, FieldsAre(0, complement));
}

TEST_P(Tracks, ThatStartOnASurfaceGoOnIntoTheVolumeAhead) {
  const Scene scene = scene_of(separate_cubes({{4, {}, 5}}));
  const auto tracks = tracked(scene, {{{-5, 0, 0}, along_x}, {{5, 0, 0}, along_x}});
  EXPECT_THAT(tracks[0].segments, ElementsAre(runs(10, 4, 4)));
  EXPECT_THAT(tracks[1].track, FieldsAre(0, complement));
}

TEST_P(Tracks, CrossASharedSurfaceStraightIntoTheNextVolume) {
  const auto tracks =
      tracked(scene_of(two_cubes_sharing_a_surface()), {from_the_left, {{20, 1, 2}, {-1, 0, 0}}});
  EXPECT_THAT(tracks[0].segments, ElementsAre(runs(5, 0, 10), runs(10, 7, 20), runs(10, 3, 35)));
  EXPECT_THAT(tracks[1].segments, ElementsAre(runs(5, 0, 35), runs(10, 3, 20), runs(10, 7, 10)));
}

TEST_P(Tracks, HaveTheRightLengthsThroughTheSeamsWhereThreeVolumesMeet) {
  const Scene scene = scene_of(two_cubes_sharing_a_surface());
  for (const Vec3& origin : {Vec3{-40, 0.3, 0.2}, Vec3{7, 20, -30}, Vec3{1, 2, 3}}) {
    const std::vector<Ray> rays = aimed_at(vertices_and_midpoints(scene.model().mesh(), 3), origin);
    const std::vector<Tracked> tracks = tracked(scene, rays);
    for (std::size_t i = 0; i < rays.size(); ++i) {
      ASSERT_EQ(tracks[i].track.lost_in, complement) << "ray " << i;
      ASSERT_NEAR(length_in(tracks[i], 7), chord_of_cube(rays[i], {}), 1e-11) << "ray " << i;
      ASSERT_NEAR(length_in(tracks[i], 3), chord_of_cube(rays[i], {10, 0, 0}), 1e-11)
          << "ray " << i;
    }
  }
}

TEST_P(Tracks, PassThroughVolumesThatTouchButShareNoSurface) {
  // The faces coincide, or rounding has left a gap or an overlap between them.
  for (const double gap : {0.0, 1e-14, -1e-14}) {
    SCOPED_TRACE(gap);
    const Scene scene = scene_of(separate_cubes({{1, {}, 5}, {2, {9 + gap, 0, 0}, 4}}));
    std::vector<Ray> rays = aimed_at(origins_of(random_rays(200, 1, {5, 0, 0})), {-20, 0.5, 0});
    std::ranges::copy(aimed_at(origins_of(random_rays(200, 1, {5, 0, 0})), {30, 0.5, 0}),
                      std::back_inserter(rays));
    rays.push_back(from_the_left);
    const std::vector<Tracked> tracks = tracked(scene, rays);
    for (std::size_t i = 0; i < rays.size(); ++i) {
      const double slant = length_of(rays[i].direction) / std::abs(rays[i].direction.x);
      ASSERT_EQ(tracks[i].track.lost_in, complement) << "ray " << i;
      ASSERT_NEAR(length_in(tracks[i], 1), 10 * slant, 1e-12) << "ray " << i;
      ASSERT_NEAR(length_in(tracks[i], 2), 8 * slant, 1e-12) << "ray " << i;
    }
  }
}

TEST_P(Tracks, EndASegmentAtItsOwnVolumesSurfaceWhereVolumesTouch) {
  const Scene scene = scene_of(separate_cubes({{1, {}, 5}, {2, {9, 0, 0}, 4}}));
  const auto tracks = tracked(scene, {{{}, along_x}, {{9, 0, 0}, {-1, 0, 0}}});
  EXPECT_THAT(tracks[0].segments, ElementsAre(runs(5, 1, 1), runs(8, 2, 2)));
  EXPECT_THAT(tracks[1].segments, ElementsAre(runs(4, 2, 2), runs(10, 1, 1)));
}

TEST_P(Tracks, ThroughAHoleAreLostInItsVolume) {
  const Scene scene = scene_of(cube_with_a_hole());
  const auto tracks = tracked(scene, {from_the_left, {{0, -10, 0}, {0, 1, 0}}});
  EXPECT_EQ(tracks[0].track.lost_in, 7);
  EXPECT_THAT(tracks[0].segments, testing::Contains(runs(5, complement, 7)));
  EXPECT_THAT(tracks[1].track, FieldsAre(2, complement));
  EXPECT_THAT(distances(scene, 7, {{{}, along_x}}), ElementsAre(infinity));
}

TEST_P(Tracks, AreCutShortWhereTheirPlacesEndAndStillCounted) {
  const Scene scene = scene_of(separate_cubes({{30, {20, 0, 0}, 1}, {4, {}, 5}}));
  const std::vector<Ray> rays{from_the_left, {{20, 0, 0}, along_x}, from_the_left};
  const std::vector<Tracked> tracks = tracked(scene, rays, 2);
  for (const Tracked& cut : {tracks[0], tracks[2]}) {
    EXPECT_THAT(cut.track, FieldsAre(4, complement));
    EXPECT_THAT(cut.segments, ElementsAre(runs(5, 0, 4), runs(10, 4, 4)));
  }
  EXPECT_THAT(tracks[1].segments, ElementsAre(runs(1, 30, 30)));
  EXPECT_THAT(tracked(scene, rays, 0)[0].track, FieldsAre(4, complement));
}

TEST(SingleTrack, ThroughAHoleNamesTheVolumeAndItsMaterial) {
  const Scene scene{Model(cube_with_a_hole())};
  const auto lose = [&] { return scene.track(from_the_left); };
  expect_error<Error>(lose, "volume 7");
  expect_error<Error>(lose, "steel");
}

}  // namespace
}  // namespace peakline::test
