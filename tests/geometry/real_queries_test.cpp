#include "support/answers.hpp"
#include "support/queries.hpp"
#include "support/shared_data.hpp"

namespace peakline::test {
namespace {

class RealQueries : public OnScene {};
INSTANTIATE_TEST_SUITE_P(On, RealQueries, every_back_end(), back_end_name);

TEST_P(RealQueries, GiveDagmcsAnswers) {
  for (const std::string name : models_with_answers) {
    SCOPED_TRACE(name);
    const auto path = shared_model(name + ".h5m");
    if (!path) {
      GTEST_SKIP() << no_shared_data;
    }
    const Scene scene(Model::load(*path), device());
    const std::vector<DagmcAnswer> answers = read_answers(answers_beside(*path));
    ASSERT_GE(answers.size(), 360);
    std::vector<Ray> rays;
    std::vector<std::int32_t> volumes;
    for (const DagmcAnswer& answer : answers) {
      rays.push_back(answer.ray);
      volumes.push_back(answer.volume);
    }
    const auto each = on_device(volumes);
    EXPECT_EQ(located(scene, rays), volumes);
    EXPECT_THAT(inside(scene, each, rays), testing::Each(1));
    const std::vector<Hit> hits = fired(scene, each, rays);
    const std::vector<double> closest = nearest(scene, each, origins_of(rays));
    const std::vector<Tracked> tracks = tracked(scene, rays, 1);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      SCOPED_TRACE(testing::Message() << "row " << i + 2);
      ASSERT_EQ(hits[i].surface, answers[i].surface);
      ASSERT_NEAR(hits[i].distance, answers[i].distance, 1e-9);
      ASSERT_EQ(scene.model().next_volume(volumes[i], hits[i].surface), answers[i].next_volume);
      ASSERT_NEAR(closest[i], answers[i].closest, 1e-9);
      ASSERT_EQ(tracks[i].track.lost_in, complement);
      ASSERT_THAT(tracks[i].segments,
                  testing::ElementsAre(testing::FieldsAre(
                      testing::DoubleNear(answers[i].distance, 1e-9), volumes[i], testing::_)));
    }
  }
}

TEST_P(RealQueries, EndASegmentAtDagmcsSurfaceWhereVolumesTouch) {
  const auto path = shared_model("paramak_tokamak.h5m");
  if (!path) {
    GTEST_SKIP() << no_shared_data;
  }
  const Scene scene(Model::load(*path), device());
  for (const DagmcAnswer& answer : read_answers(answers_beside(*path))) {
    ASSERT_EQ(tracked(scene, {answer.ray}, 1).at(0).segments.at(0).surface, answer.surface)
        << "in volume " << answer.volume;
  }
}

TEST_P(RealQueries, LoseNoRayAtAnyVertexOrEdgeOfTheTokamaksChamber) {
  const auto path = shared_model("tokamak.h5m");
  if (!path) {
    GTEST_SKIP() << no_shared_data;
  }
  constexpr std::int32_t chamber = 2;
  const Scene scene(Model::load(*path), device());
  const std::vector<Ray> rays =
      aimed_at(vertices_and_midpoints(scene.model().mesh(), chamber), {180, 250, -27});
  ASSERT_GT(rays.size(), 560'000);
  std::vector<Ray> sample;
  for (std::size_t i = 0; i < rays.size(); i += 101) {
    sample.push_back(rays[i]);
  }
  for (const Precision precision : every_precision) {
    SCOPED_TRACE(precision == Precision::f64 ? "f64" : "f32");
    EXPECT_EQ(count_misses(fired(scene, chamber, rays, {.precision = precision})), 0);
    // The chamber is a ring, so a ray can come back in. It leaves once more than it does that.
    const auto exits = crossings(scene, chamber, sample, Orientation::exiting, precision);
    const auto entries = crossings(scene, chamber, sample, Orientation::entering, precision);
    for (std::size_t i = 0; i < sample.size(); ++i) {
      ASSERT_EQ(exits[i], entries[i] + 1) << "ray " << i;
    }
  }
  for (const Tracked& one : tracked(scene, sample, 0)) {
    ASSERT_EQ(one.track.lost_in, complement);
  }
}

}  // namespace
}  // namespace peakline::test
