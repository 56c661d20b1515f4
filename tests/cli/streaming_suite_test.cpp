// The benchmarks of compaction, the heap check and the other reductions, through the program.

#include <algorithm>
#include <map>

#include "support/devices.hpp"
#include "support/program.hpp"

namespace peakline::test {
namespace {

using detail::Result;

std::string run_streaming(const std::string& device, const std::string& arguments) {
  return "run compact is_heap transform_reduce arg_reduce --samples 1 --no-store --json - -d " +
         device + ' ' + arguments;
}

using StreamingSuite = OnDevice;
INSTANTIATE_TEST_SUITE_P(On, StreamingSuite, every_back_end(), back_end_name);

TEST_P(StreamingSuite, ChecksEveryVariantBesideItsPeers) {
  const Outcome outcome =
      run_program(run_streaming(GetParam(), "--full -a type=f32 -a elements=100003 -a keep=0.3"));
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  const std::vector<Result> results = outcome.results();
  EXPECT_EQ(std::ranges::count(results, "peakline", &Result::implementation), 4 + 6 + 3 + 2);
  for (const Result& result : results) {
    const bool is_declined = result.role == Role::peer && result.status == detail::Status::skipped;
    EXPECT_TRUE(result.verified || is_declined)
        << result.benchmark << ' ' << detail::to_text(result.axes) << " by "
        << result.implementation << ": " << result.reason;
  }
}

TEST(StreamingChecks, NoticeEachKindOfFault) {
  const Outcome outcome = run_program(run_streaming(
      "cpu", "-a type=i32 -a elements=30011" + load("test_modules/streaming_faults.so")));
  EXPECT_EQ(outcome.status, 1);
  std::map<std::string, std::string> reasons;
  for (const Result& result : outcome.results()) {
    reasons[result.benchmark + ' ' + result.implementation] = result.reason;
  }
  for (const auto& [name, cause] : {std::pair{"compact idle", "the count"},
                                    {"compact unstable", "element 9000 is"},
                                    {"is_heap short", "is 15005, not 30010"},
                                    {"is_heap trusting", "is 30011, not 30010"},
                                    {"transform_reduce short", "element 0 is"},
                                    {"arg_reduce last_tie", "the index"},
                                    {"arg_reduce no_value", "element 0 is"}}) {
    EXPECT_THAT(reasons[name], testing::HasSubstr(cause)) << name;
  }
}

}  // namespace
}  // namespace peakline::test
