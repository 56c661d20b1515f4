#include <nlohmann/json.hpp>

#include "embedded/regression_gate.hpp"
#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/meshes.hpp"
#include "support/model_files.hpp"
#include "support/program.hpp"

namespace peakline::test {
namespace {

using SaxpyExample = OnDevice;
INSTANTIATE_TEST_SUITE_P(On, SaxpyExample, every_back_end(), back_end_name);

TEST_P(SaxpyExample, RunsOnlyItsOwnBenchmarkAndStatesItsShareOfTheLimit) {
  const std::string back_end(name_of(device().backend()));
  const std::string name = back_end == "cpu" ? "saxpy" : "saxpy_" + back_end;
  const Outcome outcome = run_other_program(
      name, std::string("--quick --samples 1 -a elements=1001 --json - -d ") + GetParam());
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  const auto results = outcome.results();
  ASSERT_EQ(results.size(), 1U);
  EXPECT_EQ(results[0].benchmark, name);
  EXPECT_TRUE(results[0].verified);
  EXPECT_EQ(results[0].limit.value_or(detail::Limit{}).of, "peak.copy");
  EXPECT_THAT(run_other_program(name, "export last --format csv").output, testing::HasSubstr(name));
}

TEST(BenchmarkProgram, HasThePeaksButNotTheRestOfTheSuite) {
  EXPECT_THAT(run_other_program("saxpy", "list peak.copy").output, testing::HasSubstr("peak.copy"));
  const Outcome outcome = run_other_program("saxpy", "scan");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, testing::HasSubstr("no benchmark matches 'scan'"));
}

using RandomWalkExample = OnDevice;
INSTANTIATE_TEST_SUITE_P(On, RandomWalkExample, testing::Values("cuda:0"), back_end_name);

TEST_P(RandomWalkExample, CrossesTheRadiusOfASphereInWhichNothingScatters) {
  const TemporaryFolder folder;
  folder.write("ball.obj", to_obj(sphere(10, 4)));
  const Outcome outcome =
      run_other_program("random_walk", "'" + (folder / "ball.obj").string() + "' 0 0 0 1e9 1000");
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_THAT(outcome.output, testing::HasSubstr("track length 9.9"));
}

TEST(RegressionGateExample, FailsOnlyTheSlowerVersion) {
  const TemporaryFolder folder;
  const std::string program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("peakline");
  folder.write("gate", std::string(embedded::regression_gate));
  folder.write("slow", "#!/bin/sh\nTILED_IS_SLOW=1 exec '" + program + "' \"$@\"\n");
  for (const char* script : {"gate", "slow"}) {
    std::filesystem::permissions(folder / script, std::filesystem::perms::owner_all);
  }
  const auto gate = [&](const std::string& old, const std::string& next) {
    return run_other_program(
        folder / "gate",
        "'" + old + "' '" + next + "' tiled -d cpu --quick --mode warm" +
            load("test_modules/tunable.so"),
        "GITHUB_STEP_SUMMARY= GATE_FOLDER='" + (folder / "out").string() + "'");
  };
  EXPECT_EQ(gate(program, program).status, 0);
  EXPECT_EQ(gate(program, folder / "slow").status, 1);
  EXPECT_THAT(detail::read_trimmed(folder / "out/comparison.md"), testing::HasSubstr("slower"));
  EXPECT_EQ(gate(folder / "absent", program).status, 2);
}

}  // namespace
}  // namespace peakline::test
