// The ray benchmarks through the program, on small models.

#include <fmt/format.h>

#include <map>
#include <peakline/model.hpp>

#include "rays/tokamak.hpp"
#include "support/devices.hpp"
#include "support/program.hpp"
#include "support/records.hpp"

namespace peakline::test {
namespace {

using detail::Result;
using detail::Status;
using testing::HasSubstr;

constexpr const char* small_tokamak = " -a model=tokamak:0.01";

/// The cube [-5, 5]^3. Its last face is the last line.
constexpr std::string_view cube_obj =
    "v -5 -5 -5\nv 5 -5 -5\nv 5 5 -5\nv -5 5 -5\nv -5 -5 5\nv 5 -5 5\nv 5 5 5\nv -5 5 5\n"
    "f 1 4 3 2\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\nf 5 6 7 8\n";

Outcome run_on(const std::string& device, const std::string& arguments) {
  return run_program(
      fmt::format("run {} -d {} --quick --samples 1 --no-store --json -", arguments, device));
}

std::string field(const detail::Fields& fields, const char* name) {
  const Value* value = detail::find(fields, name);
  return value == nullptr ? "" : detail::to_text(*value);
}

class RaySuite : public OnDevice {
 protected:
  void SetUp() override {
    OnDevice::SetUp();
    if (!IsSkipped() && !device().info().has_f64) {
      GTEST_SKIP() << "the device has no f64";
    }
  }

  /// Our results. The peers' must be right too.
  static std::vector<Result> run_checked(const std::string& arguments) {
    const Outcome outcome = run_on(GetParam(), arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    std::vector<Result> results = outcome.results();
    for (const Result& result : results) {
      EXPECT_TRUE(result.verified) << result.benchmark << ' ' << detail::to_text(result.axes)
                                   << " by " << result.implementation << ": " << result.reason;
    }
    std::erase_if(results, [](const Result& result) { return result.role == Role::peer; });
    return results;
  }
};
INSTANTIATE_TEST_SUITE_P(On, RaySuite, every_back_end(), back_end_name);

TEST_P(RaySuite, FiresFromEachSourceInEachPrecisionAndLosesNoRay) {
  const auto results = run_checked(
      std::string("ray.fire -a rays=1,1003 -a source=point,volume -a precision=f64,f32") +
      small_tokamak);
  EXPECT_EQ(results.size(), 8U);
  for (const Result& result : results) {
    EXPECT_EQ(counter(result, "misses"), 0);
    EXPECT_EQ(result.rate.value_or(detail::Rate{}).unit, "rays/s");
  }
}

TEST_P(RaySuite, BuildsAndAnswersEveryOtherQueryInAShell) {
  const auto results = run_checked(
      std::string("ray.build ray.contains ray.closest ray.track -a volume=4 -a points=1003 "
                  "-a rays=3001") +
      small_tokamak);
  ASSERT_EQ(results.size(), 4U);
  EXPECT_GT(counter(results[0], "bytes_per_triangle"), 12);
  EXPECT_EQ(counter(results[3], "lost"), 0);
}

TEST_P(RaySuite, SpreadsPointsEvenlyThroughTheVolume) {
  const TemporaryFolder folder;
  folder.write("cube.obj", std::string(cube_obj));
  const auto results = run_checked(fmt::format(
      "ray.closest -a model={} -a volume=1 -a points=10000", (folder / "cube.obj").string()));
  ASSERT_EQ(results.size(), 1U);
  // An eighth of the side, give or take four standard errors.
  EXPECT_NEAR(counter(results[0], "mean_distance"), 1.25, 0.04);
}

TEST(RayCases, AreIdentifiedByTheModelsContentAndNotItsPath) {
  const TemporaryFolder folder;
  folder.write("a.obj", std::string(cube_obj));
  folder.write("b.obj", "# the same cube\n" + std::string(cube_obj));
  for (const char* name : {"a.obj", "b.obj"}) {
    const auto results =
        run_on("cpu", "ray.fire -a volume=1 -a origin=0.0:0:0 -a rays=10000 -a model=" +
                          (folder / name).string())
            .results();
    ASSERT_FALSE(results.empty());
    EXPECT_EQ(field(results[0].axes, "model"), Model::load(folder / "a.obj").hash());
    EXPECT_EQ(field(results[0].axes, "origin"), "0:0:0");
    EXPECT_EQ(field(results[0].counters, "model_name"), name);
    // The mean over all directions from a cube's centre, give or take four standard errors.
    EXPECT_NEAR(counter(results[0], "mean_distance"), 6.107, 0.03);
  }
}

TEST(RayCases, CountRaysLostThroughARealHoleWithoutCallingThemWrong) {
  const TemporaryFolder folder;
  folder.write("open.obj", std::string(cube_obj.substr(0, cube_obj.rfind('f'))));
  const Outcome outcome =
      run_on("cpu",
             "ray.fire ray.track --impl peakline -a volume=1 -a origin=0:0:0 -a rays=6000 "
             "-a model=" +
                 (folder / "open.obj").string());
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  const auto results = outcome.results();
  ASSERT_EQ(results.size(), 2U);
  EXPECT_NEAR(counter(results[0], "misses"), 1000, 120);
  EXPECT_THAT(results[0].remark, testing::MatchesRegex("open.obj; [0-9]+ of the rays miss"));
  EXPECT_EQ(results[1].status, Status::skipped);
  EXPECT_THAT(results[1].reason, HasSubstr("volume 1 has 4 open edges"));
}

TEST(RayCases, RefuseABadModelOrOriginBeforeAnythingRuns) {
  for (const auto& [axis, cause] : {std::pair{"model=absent.h5m", "absent.h5m"},
                                    {"model=tokamak:0", "from 0.01 to 100"},
                                    {"model=tokamak:1x", "from 0.01 to 100"},
                                    {"origin=1:2", "origin takes x:y:z"},
                                    {"origin=1:2:nan", "origin takes x:y:z"}}) {
    const Outcome outcome = run_on("cpu", std::string("ray.fire -a ") + axis);
    EXPECT_EQ(outcome.status, 2) << axis;
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
  }
}

TEST(RayCases, FailForAnAbsentVolumeOrAnOriginOutsideIt) {
  const Outcome outcome =
      run_on("cpu", std::string("ray.fire --impl peakline -a volume=99,3") + small_tokamak);
  EXPECT_EQ(outcome.status, 1);
  const auto results = outcome.results();
  ASSERT_EQ(results.size(), 2U);
  EXPECT_THAT(results[0].reason, HasSubstr("has no volume 99"));
  EXPECT_THAT(results[1].reason, HasSubstr("180:250:-27 is not inside volume 3"));
}

TEST(RayChecks, NoticeEveryPlantedFault) {
  const Outcome outcome = run_on("cpu", "'ray.*' -a rays=3001 -a points=3001" +
                                            (small_tokamak + load("test_modules/ray_faults.so")));
  EXPECT_EQ(outcome.status, 1);
  std::map<std::string, Result> by_name;
  for (const Result& result : outcome.results()) {
    by_name[result.benchmark + ' ' + result.implementation] = result;
  }
  for (const auto& [name, cause] : {std::pair{"ray.fire idle", "is no hit on volume 2"},
                                    {"ray.fire leaky", "1 of 3001 rays are lost"},
                                    {"ray.fire short", "away from its triangle"},
                                    {"ray.fire long", "but the ray leaves the volume at"},
                                    {"ray.fire other_triangle", "away from its triangle"},
                                    {"ray.fire other_surface", "is no hit on volume 2"},
                                    {"ray.build idle", "nothing was built"},
                                    {"ray.build empty", "but the ray leaves the volume at"},
                                    {"ray.contains idle", "neither 0 nor 1"},
                                    {"ray.contains flipped", "query 0: the point is"},
                                    {"ray.contains half_blind", "but the volume fills"},
                                    {"ray.closest idle", "is no distance"},
                                    {"ray.closest long", "query 0: the distance is"},
                                    {"ray.track idle", "tracks are lost"},
                                    {"ray.track leaky", "1 of 3001 tracks are lost"},
                                    {"ray.track long", "its length in volume"},
                                    {"ray.track wild", "give volume 2 a size of"}}) {
    EXPECT_EQ(by_name[name].status, Status::wrong) << name;
    EXPECT_THAT(by_name[name].reason, HasSubstr(cause)) << name;
  }
  // A check's counters go to the implementation that it checks, and to no other.
  EXPECT_TRUE(by_name["ray.fire openly_leaky"].verified);
  EXPECT_EQ(field(by_name["ray.fire openly_leaky"].counters, "misses"), "1");
  EXPECT_EQ(field(by_name["ray.fire peakline"].counters, "misses"), "0");
  EXPECT_EQ(field(by_name["ray.fire idle"].counters, "misses"), "");
}

TEST(Tokamak, IsClosedAndItsChamberFollowsTheResolution) {
  for (const double resolution : {suite::coarsest_tokamak, 0.05}) {
    const Model model(suite::make_tokamak(resolution));
    for (const Volume& volume : model.mesh().volumes) {
      EXPECT_EQ(model.measure(volume.id).open_edges, 0U) << volume.id;
      EXPECT_GT(model.measure(volume.id).volume, 0) << volume.id;
    }
    EXPECT_NEAR(static_cast<double>(model.measure(2).triangles) / resolution, 280'000, 3'000);
    EXPECT_EQ(model.material(2), "plasma");
    EXPECT_EQ(model.next_volume(2, 2), 3);
  }
}

// Results are matched by this hash, so a change to the model parts new runs from all earlier ones.
TEST(Tokamak, HasTheSameHashOnEveryMachine) {
  EXPECT_EQ(Model(suite::make_tokamak(suite::coarsest_tokamak)).hash(), "591c77a81f56868b");
}

}  // namespace
}  // namespace peakline::test
