// The real benchmarks and peers, through the program, at small and awkward sizes.

#include <fmt/format.h>

#include <set>

#include "support/devices.hpp"
#include "support/program.hpp"
#include "support/records.hpp"

namespace peakline::test {
namespace {

using detail::Result;

class Suite : public OnDevice {
 protected:
  /// Every result must be checked and right, or skipped for what the device lacks.
  static std::vector<Result> run_checked(const std::string& arguments) {
    std::vector<Result> results = results_of_run(arguments, GetParam());
    std::erase_if(results, [](const Result& result) {
      return result.reason.find(" offers no f") != std::string::npos;
    });
    // libstdc++ 12's parallel exclusive scan is wrong in place, and the check rightly says so.
    std::erase_if(results, [](const Result& result) {
      return result.implementation == "std_par" &&
             detail::to_text(result.axes).ends_with("kind=exclusive output=in_place");
    });
    for (const Result& result : results) {
      EXPECT_TRUE(result.verified) << result.benchmark << ' ' << detail::to_text(result.axes)
                                   << " by " << result.implementation << ": " << result.reason;
    }
    return results;
  }
};
INSTANTIATE_TEST_SUITE_P(On, Suite, every_back_end(), back_end_name);

TEST_P(Suite, MeasuresTheMemoryPeaksAndALaunch) {
  const auto results =
      run_checked("peak.read peak.write peak.copy peak.triad peak.launch -a bytes=64,1000003");
  EXPECT_EQ(results.size(), 2 * 5 + 1U);
}

TEST_P(Suite, CountsTheFlopsOfTheRotationsThatItReports) {
  const auto results =
      run_checked("peak.fma --quick -a type=f32,f64,f16,i32,i64 -a width=1,2 -a chains=4");
  EXPECT_GE(results.size(), 2U);
  for (const Result& result : results) {
    const double flops = counter(result, "flops");
    EXPECT_EQ(flops, 2 * 16 * counter(result, "rotations") * counter(result, "width") * 4 *
                         counter(result, "threads"));
    EXPECT_NEAR(result.rate.value_or(detail::Rate{}).value *
                    result.seconds.value_or(detail::Seconds{}).median,
                flops, 1e-9 * flops);
  }
}

TEST_P(Suite, ChecksReduceAndScanBesideTheirPeers) {
  const auto results = run_checked("reduce scan --full -a type=i32,i64,f32 -a elements=300007");
  std::set<std::string> implementations;
  for (const Result& result : results) {
    implementations.insert(result.implementation);
    EXPECT_EQ(result.limit.value_or(detail::Limit{}).of,
              result.benchmark == "scan" ? "peak.copy" : "peak.read");
  }
  EXPECT_EQ(std::ranges::count(results, "peakline", &Result::implementation), 3 * (3 + 4));
  if (device().backend() == Backend::cuda) {
    EXPECT_THAT(implementations, testing::ElementsAre("cub", "peakline", "thrust"));
  }
}

TEST_P(Suite, BatchesCallsInWarmMode) {
  const auto results = run_checked("peak.launch --mode warm");
  ASSERT_EQ(results.size(), 1U);
  EXPECT_EQ(results[0].mode, "warm");
  EXPECT_GE(counter(results[0], "calls_per_sample"), 1);
}

using Example = Suite;
INSTANTIATE_TEST_SUITE_P(On, Example, testing::Values("cpu"), back_end_name);

TEST_P(Example, SaxpyLoadsAndGetsItsShareOfTheLimit) {
  const auto results = run_checked("saxpy --quick" + load("examples/saxpy.so"));
  ASSERT_EQ(results.size(), 1U);
  // In an unoptimised build it is arithmetic that binds.
  EXPECT_THAT(results[0].limit.value_or(detail::Limit{}).of,
              testing::AnyOf("peak.copy", "peak.fma"));
}

}  // namespace
}  // namespace peakline::test
