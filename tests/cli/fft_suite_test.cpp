// The FFT benchmark and its peers, through the program.

#include <fmt/format.h>

#include <map>

#include "support/devices.hpp"
#include "support/program.hpp"
#include "support/records.hpp"

namespace peakline::test {
namespace {

std::vector<detail::Result> run_ffts(const std::string& arguments, const char* device) {
  const Outcome outcome = run_program(
      fmt::format("run fft {} -d {} --samples 1 --no-store --json -", arguments, device));
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  return outcome.results();
}

using FftSuite = OnDevice;
INSTANTIATE_TEST_SUITE_P(On, FftSuite, testing::Values("cpu", "cuda:0"), back_end_name);

TEST_P(FftSuite, IsWithinTwiceThePeersError) {
  std::map<std::string, double> our_errors;
  for (const detail::Result& result :
       run_ffts("-a type=f32,f64 -a length=64,67 -a points=10000 -a direction=inverse "
                "-a output=separate,in_place",
                GetParam())) {
    const std::string name = detail::to_text(result.axes);
    SCOPED_TRACE(name + " by " + result.implementation);
    if (result.reason.find("cannot be loaded") != std::string::npos) {
      continue;
    }
    ASSERT_TRUE(result.verified) << result.reason;
    const double error = counter(result, "relative_error");
    EXPECT_GT(error, 0);
    EXPECT_LE(our_errors.try_emplace(name, error).first->second, 2 * error);  // ours comes first
  }
  EXPECT_EQ(our_errors.size(), 8U);
}

TEST(FftChecks, NoticeOneWrongTransform) {
  std::vector<std::string> refused;
  for (const detail::Result& result :
       run_ffts("-a length=64 -a points=6400" + load("test_modules/fft_faults.so"), "cpu")) {
    if (result.status == detail::Status::wrong) {
      EXPECT_THAT(result.reason, testing::StartsWith("transform 99 has a relative error"));
      refused.push_back(result.implementation);
    }
  }
  EXPECT_THAT(refused, testing::UnorderedElementsAre("is_coarse", "loses_a_bin",
                                                     "repeats_a_transform", "turns_the_other_way"));
}

}  // namespace
}  // namespace peakline::test
