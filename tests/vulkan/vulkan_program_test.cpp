#include <fmt/format.h>

#include <set>

#include "support/meshes.hpp"
#include "support/model_files.hpp"
#include "support/program.hpp"
#include "vulkan/on_vulkan.hpp"

namespace peakline::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* no_vulkan_driver = "VK_DRIVER_FILES=/nowhere VK_ICD_FILENAMES=/nowhere";

class VulkanProgram : public Vulkan {
 protected:
  /// On a model of one small volume, since lavapipe is slow to build trees.
  static Outcome run_on_a_ball(const std::string& arguments) {
    const TemporaryFolder folder;
    folder.write("ball.obj", to_obj(sphere(500, 2)));
    return run_program(fmt::format("run {} -a model='{}' --quick --samples 1 --no-store", arguments,
                                   (folder / "ball.obj").string()));
  }
};
INSTANTIATE_TEST_SUITE_P(On, VulkanProgram, testing::Values("vulkan:0"), back_end_name);

TEST_P(VulkanProgram, RunsTheBenchmarksThatItOffersAndNamesNoOthers) {
  const Outcome outcome = run_on_a_ball(
      "'*' -d vulkan:0 -a volume=1 -a rays=5000 -a precision=f64,f32 -a source=point,volume "
      "--json -");
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  std::set<std::string> benchmarks;
  int in_f32 = 0;
  for (const detail::Result& result : outcome.results()) {
    benchmarks.insert(result.benchmark);
    EXPECT_TRUE(result.verified) << result.benchmark << ": " << result.reason;
    const Value* precision = detail::find(result.axes, "precision");
    if (precision != nullptr && *precision == Value("f32")) {
      const Value* error = detail::find(result.counters, "worst_distance_error");
      ++in_f32;
      ASSERT_NE(error, nullptr);
      EXPECT_THAT(std::get<double>(*error), testing::AllOf(testing::Gt(0), testing::Lt(1)));
      EXPECT_NE(detail::find(result.counters, "misses"), nullptr);
    }
  }
  EXPECT_EQ(in_f32, 2);
  EXPECT_THAT(benchmarks, testing::ElementsAre("ray.build", "ray.fire"));
}

TEST_P(VulkanProgram, TakesASoftwareDeviceOnlyByName) {
  if (!device().info().is_cpu) {
    GTEST_SKIP() << "the device is a GPU";
  }
  const Outcome outcome = run_on_a_ball("ray.build");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.output + outcome.errors, Not(HasSubstr("vulkan")));
  EXPECT_THAT(run_program("devices").output, HasSubstr("no ray-tracing cores"));
}

TEST(WithoutVulkan, DevicesSaysSoInOneLine) {
  const Outcome outcome = run_program("devices", no_vulkan_driver);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.output, testing::ContainsRegex("\nvulkan  none: [^\n]*Vulkan[^\n]*$"));
  EXPECT_THAT(run_program("run -d vulkan:0", no_vulkan_driver).errors,
              HasSubstr("there is no device 'vulkan:0': "));
}

}  // namespace
}  // namespace peakline::test
