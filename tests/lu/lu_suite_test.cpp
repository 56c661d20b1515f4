// The LU benchmark and its peers, through the program.

#include <fmt/format.h>

#include <map>

#include "support/devices.hpp"
#include "support/program.hpp"
#include "support/records.hpp"

namespace peakline::test {
namespace {

using detail::Result;
using testing::HasSubstr;
using testing::Pair;

std::vector<Result> run_lu(const std::string& arguments, const char* device) {
  const Outcome outcome = run_program(
      fmt::format("run lu {} -d {} --quick --samples 1 --no-store --json -", arguments, device));
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  return outcome.results();
}

using LuSuite = OnDevice;
INSTANTIATE_TEST_SUITE_P(On, LuSuite, every_back_end(), back_end_name);

TEST_P(LuSuite, ChecksOursAndEachPeerThatIsInstalled) {
  const auto results = run_lu("-a type=f32 -a n=67 -a batch=1,5", GetParam());
  for (const Result& result : results) {
    if (result.reason.find("cannot be loaded") == std::string::npos) {
      ASSERT_TRUE(result.verified) << result.implementation << ": " << result.reason;
      EXPECT_THAT(counter(result, "residual"), testing::AllOf(testing::Gt(0), testing::Lt(1)));
    }
  }
  EXPECT_EQ(std::ranges::count(results, "peakline", &Result::implementation), 2);
}

TEST(LuCheck, NoticesOneSmallFault) {
  std::map<std::string, std::string> reasons;
  for (const Result& result :
       run_lu("-a n=40 -a batch=3" + load("test_modules/lu_faults.so"), "cpu")) {
    if (result.status == detail::Status::wrong) {
      reasons[result.implementation] = result.reason;
    }
  }
  EXPECT_THAT(reasons,
              testing::ElementsAre(
                  Pair("counts_from_zero", "matrix 0: pivot 40 is 39, not from 40 to 40"),
                  Pair("cries_singular", "matrix 1: info is 3, not 0"),
                  Pair("does_not_pivot", HasSubstr("matrix 2: column 1 has a multiplier")),
                  Pair("forgets_a_swap", HasSubstr("matrix 0: column 1 has a scaled residual")),
                  Pair("rounds_one_entry", HasSubstr("matrix 2: column 40 has a scaled"))));
}

}  // namespace
}  // namespace peakline::test
