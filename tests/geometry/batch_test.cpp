#include <cmath>

#include "support/meshes.hpp"
#include "support/queries.hpp"
#include "support/values.hpp"

namespace peakline::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsNan;

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr Ray sound{{}, along_x};
constexpr std::array<Ray, 5> unsound{{{{}, {0, 0, 0}},
                                      {{}, {1, not_a_number, 0}},
                                      {{}, {0, 0, infinity}},
                                      {{not_a_number, 0, 0}, along_x},
                                      {{0, -infinity, 0}, along_x}}};

/// A ball (volume 1) in a cavity of a cube (volume 2), with the complement around them.
Model ball_in_a_cube() {
  const Mesh ball = sphere(4, 2);
  Mesh mesh = separate_cubes({{2, {}, 5}});
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  mesh.volumes.push_back({1, "fuel"});
  mesh.surfaces.push_back({1, 1, 2, mesh.triangles.size(), ball.triangles.size()});
  mesh.vertices.insert(mesh.vertices.end(), ball.vertices.begin(), ball.vertices.end());
  for (const auto& [a, b, c] : ball.triangles) {
    mesh.triangles.push_back({first + a, first + b, first + c});
  }
  return Model(mesh);
}

/// Random ones, and those that test the rules for ties.
std::vector<Ray> varied_rays(const Model& model) {
  std::vector<Ray> rays = random_rays(500, 6);
  std::ranges::copy(aimed_at(vertices_and_midpoints(model.mesh(), 2), {1, 1, 1}),
                    std::back_inserter(rays));
  return rays;
}

/// `answer(i)` for each i below `count`.
template <class Answer>
auto one_by_one(std::size_t count, const Answer& answer) {
  std::vector<decltype(answer(count))> answers(count);
  for (std::size_t i = 0; i < count; ++i) {
    answers[i] = answer(i);
  }
  return answers;
}

std::vector<std::int32_t> mixed_volumes(std::size_t count) {
  return one_by_one(count,
                    [](std::size_t i) { return static_cast<std::int32_t>(random_bits(i) % 3); });
}

class Batch : public OnScene {};
INSTANTIATE_TEST_SUITE_P(On, Batch, every_back_end(), back_end_name);

TEST_P(Batch, FiresWithTheSameBitsAsSingleCallsOnTheCpu) {
  const Scene host(ball_in_a_cube());
  const Scene scene(host.model(), device());
  const std::vector<Ray> rays = varied_rays(host.model());
  const std::vector<std::int32_t> volumes = mixed_volumes(rays.size());
  const auto each = on_device(volumes);
  for (const Precision precision : every_precision) {
    for (const Orientation orientation : every_orientation) {
      const RayOptions single{.orientation = orientation, .limit = 8, .precision = precision};
      const BatchOptions batch{.orientation = orientation, .limit = 8, .precision = precision};
      const auto hit = [&](std::size_t i) { return host.fire(volumes[i], rays[i], single); };
      const auto is_blocked = [&](std::size_t i) {
        return static_cast<std::uint8_t>(host.occluded(volumes[i], rays[i], single));
      };
      EXPECT_TRUE(same_bits(fired(scene, each, rays, batch), one_by_one(rays.size(), hit)));
      EXPECT_EQ(blocked(scene, each, rays, batch), one_by_one(rays.size(), is_blocked));
    }
  }
}

TEST_P(Batch, PlacesPointsAndTracksWithTheSameBitsAsSingleCallsOnTheCpu) {
  const Scene host(ball_in_a_cube());
  const Scene scene(host.model(), device());
  const std::vector<Ray> rays = varied_rays(host.model());
  const std::vector<std::int32_t> volumes = mixed_volumes(rays.size());
  const auto each = on_device(volumes);
  const auto is_inside = [&](std::size_t i) {
    return static_cast<std::uint8_t>(host.contains(volumes[i], rays[i]));
  };
  const auto volume = [&](std::size_t i) { return host.find_volume(rays[i]); };
  const auto distance = [&](std::size_t i) { return host.closest(volumes[i], rays[i].origin); };
  EXPECT_EQ(inside(scene, each, rays), one_by_one(rays.size(), is_inside));
  EXPECT_EQ(located(scene, rays), one_by_one(rays.size(), volume));
  EXPECT_TRUE(same_bits(nearest(scene, each, origins_of(rays)), one_by_one(rays.size(), distance)));
  const std::vector<Tracked> tracks = tracked(scene, rays);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    ASSERT_TRUE(same_bits(tracks[i].segments, host.track(rays[i]))) << "ray " << i;
  }
}

// A large batch is sorted, so each ray's volume, limit, history and answer must move with it.
TEST_P(Batch, ThatIsLargeAnswersInTheCallersOrder) {
  const Scene host(ball_in_a_cube());
  const Scene scene(host.model(), device());
  std::vector<Ray> rays = random_rays(300'007, 6);
  const std::vector<Hit> plain = fired(scene, 2, rays);
  ASSERT_TRUE(same_bits(
      plain, one_by_one(rays.size(), [&](std::size_t i) { return host.fire(2, rays[i]); })));

  const std::vector<std::int32_t> volumes = mixed_volumes(rays.size());
  const auto limits =
      one_by_one(rays.size(), [](std::size_t i) { return static_cast<double>(i % 11); });
  const auto history = one_by_one(
      rays.size(), [&](std::size_t i) { return i % 2 == 0 ? plain[i].triangle : no_triangle; });
  std::vector<Hit> expected = one_by_one(rays.size(), [&](std::size_t i) {
    return host.fire(volumes[i], rays[i], {.limit = limits[i], .history = {&history[i], 1}});
  });
  const auto each_volume = on_device(volumes);
  const auto each_limit = on_device(limits);
  const auto each_history = on_device(history);
  const BatchOptions options{.limits = each_limit, .history = each_history};
  std::ranges::copy(unsound, rays.begin() + 1000);
  const std::vector<Hit> hits = fired(scene, each_volume, rays, options);
  for (std::size_t i = 1000; i < 1000 + unsound.size(); ++i) {
    EXPECT_THAT(hits[i].distance, IsNan());
    expected[i] = hits[i];
  }
  EXPECT_TRUE(same_bits(hits, expected));
  EXPECT_TRUE(same_bits(blocked(scene, each_volume, rays, options),
                        one_by_one(rays.size(), [&](std::size_t i) {
                          return static_cast<std::uint8_t>(std::isfinite(hits[i].distance));
                        })));
}

TEST_P(Batch, MarksARayThatIsNotValidAndAnswersItsNeighbours) {
  const Scene scene = scene_of(cube(5));
  for (const Ray& bad : unsound) {
    const std::vector<Ray> rays{sound, bad, sound};
    for (const Precision precision : every_precision) {
      const auto five = testing::DoubleNear(5, 1e-5);
      EXPECT_THAT(distances(scene, 1, rays, {.precision = precision}),
                  ElementsAre(five, IsNan(), five));
    }
    EXPECT_THAT(blocked(scene, 1, rays), ElementsAre(1, 0, 1));
    EXPECT_THAT(inside(scene, 1, rays), ElementsAre(1, 0, 1));
    EXPECT_THAT(inside(scene, complement, rays), ElementsAre(0, 0, 0));
    EXPECT_THAT(located(scene, rays), ElementsAre(1, -1, 1));
    EXPECT_THAT(tracked(scene, rays)[1].track, testing::FieldsAre(0, -1));
  }
  EXPECT_THAT(nearest(scene, 1, {{}, {not_a_number, 0, 0}, {0, 0, infinity}}),
              ElementsAre(5, IsNan(), IsNan()));
}

TEST_P(Batch, MarksAQueryInAnUnknownVolume) {
  const Scene scene = scene_of(cube(5));
  const std::vector<Ray> rays(3, sound);
  const auto volumes = on_device<std::int32_t>({2, 1, -1});
  EXPECT_THAT(distances(scene, volumes, rays), ElementsAre(IsNan(), 5, IsNan()));
  EXPECT_THAT(blocked(scene, volumes, rays), ElementsAre(0, 1, 0));
  EXPECT_THAT(inside(scene, volumes, rays), ElementsAre(0, 1, 0));
  EXPECT_THAT(nearest(scene, volumes, origins_of(rays)), ElementsAre(IsNan(), 5, IsNan()));
}

TEST_P(Batch, MayBeEmpty) {
  const Scene scene = scene_of(cube(5));
  EXPECT_THAT(fired(scene, 1, {}), IsEmpty());
  EXPECT_THAT(blocked(scene, 1, {}), IsEmpty());
  EXPECT_THAT(inside(scene, 1, {}), IsEmpty());
  EXPECT_THAT(located(scene, {}), IsEmpty());
  EXPECT_THAT(nearest(scene, 1, {}), IsEmpty());
  EXPECT_TRUE(tracked(scene, {}).empty());
}

TEST_P(Batch, StaysWithinItsSpans) {
  const Scene scene = scene_of(cube(5));
  const auto rays = on_device<Ray>({sound, {{1, 0, 0}, along_x}, {{2, 0, 0}, along_x}, sound});
  const auto volumes = on_device<std::int32_t>({9, 9, 9, 1, 1});
  const auto hits = poisoned<Hit>(5);
  std::vector<Hit> expected = download(stream(), hits);
  std::ranges::copy(fired(scene, 1, download(stream(), rays.subspan(1, 2))), expected.begin() + 2);
  fire(stream(), scene, volumes.subspan(3, 2), rays.subspan(1, 2), hits.subspan(2, 2));
  EXPECT_TRUE(same_bits(download(stream(), hits), expected));
}

TEST_P(Batch, RefusesSpansOfTheWrongSize) {
  const Scene scene = scene_of(cube(5));
  const auto rays = on_device<Ray>({sound, sound});
  const auto points = on_device<Vec3>({{}, {}});
  const auto hits = poisoned<Hit>(2);
  const auto tracks = poisoned<Track>(2);
  const auto segments = poisoned<Segment>(4);
  const auto three_flags = poisoned<std::uint8_t>(3);
  const auto three_ids = poisoned<std::int32_t>(3);
  const auto three_numbers = poisoned<double>(3);
  const auto three_triangles = poisoned<std::uint32_t>(3);
  EXPECT_THROW(fire(stream(), scene, 1, rays, hits.subspan(0, 1)), InvalidArgument);
  EXPECT_THROW(fire(stream(), scene, three_ids, rays, hits), InvalidArgument);
  EXPECT_THROW(fire(stream(), scene, 1, rays, hits, {.limits = three_numbers}), InvalidArgument);
  EXPECT_THROW(fire(stream(), scene, 1, rays, hits, {.history = three_triangles}), InvalidArgument);
  EXPECT_THROW(occluded(stream(), scene, 1, rays, three_flags), InvalidArgument);
  EXPECT_THROW(contains(stream(), scene, 1, rays, three_flags), InvalidArgument);
  EXPECT_THROW(find_volume(stream(), scene, rays, three_ids), InvalidArgument);
  EXPECT_THROW(closest(stream(), scene, 1, points, three_numbers), InvalidArgument);
  EXPECT_THROW(track(stream(), scene, rays, tracks.subspan(0, 1), segments), InvalidArgument);
  EXPECT_THROW(track(stream(), scene, rays, tracks, segments.subspan(0, 3)), InvalidArgument);
}

TEST_P(Batch, RefusesASceneOnAnotherDevice) {
  if (device().backend() == Backend::cpu) {
    GTEST_SKIP() << "the other device is the CPU";
  }
  EXPECT_THROW(fired(Scene(Model(cube(5))), 1, {sound}), InvalidArgument);
}

TEST(SingleQuery, ThatIsNotValidThrows) {
  const Scene scene{Model(cube(5))};
  for (const Ray& bad : unsound) {
    EXPECT_THROW(static_cast<void>(scene.fire(1, bad)), InvalidArgument);
    EXPECT_THROW(static_cast<void>(scene.occluded(1, bad)), InvalidArgument);
    EXPECT_THROW(static_cast<void>(scene.contains(1, bad)), InvalidArgument);
    EXPECT_THROW(static_cast<void>(scene.find_volume(bad)), InvalidArgument);
    EXPECT_THROW(static_cast<void>(scene.track(bad)), InvalidArgument);
  }
  EXPECT_THROW(static_cast<void>(scene.closest(1, {not_a_number, 0, 0})), InvalidArgument);
  expect_error<InvalidArgument>([&] { return scene.fire(42, sound); }, "42");
}

}  // namespace
}  // namespace peakline::test
