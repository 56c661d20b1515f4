// The sort and top-k benchmarks and their peers, through the program.

#include <fmt/format.h>

#include <map>

#include "support/devices.hpp"
#include "support/program.hpp"

namespace peakline::test {
namespace {

using detail::Result;
using testing::HasSubstr;
using testing::Pair;

using SortSuite = OnDevice;
INSTANTIATE_TEST_SUITE_P(On, SortSuite, every_back_end(), back_end_name);

TEST_P(SortSuite, ChecksEveryInputBesideThePeers) {
  const auto results = results_of_run(
      "sort sort_pairs top_k -a type=u32 -a elements=5003 -a k=50 -a rows=3 -a sorted=0,1 "
      "-a input=uniform,low_entropy,few_unique,sorted,reversed,equal,normal",
      GetParam());
  for (const Result& result : results) {
    EXPECT_TRUE(result.verified) << result.benchmark << ' ' << detail::to_text(result.axes)
                                 << " by " << result.implementation << ": " << result.reason;
  }
  EXPECT_EQ(std::ranges::count(results, "peakline", &Result::implementation), 7 * 4);
}

TEST(SortChecks, NoticeOneWrongElement) {
  std::map<std::string, std::string> reasons;
  for (const Result& result : results_of_run(
           "sort sort_pairs top_k -a type=u32 -a elements=5000 -a k=50 -a input=few_unique" +
               load("test_modules/sort_faults.so"),
           "cpu")) {
    if (!result.verified) {
      reasons[result.implementation] = result.reason;
    }
  }
  EXPECT_THAT(reasons,
              testing::ElementsAre(Pair("is_unstable", "value 1 is out of order"),
                                   Pair("loses_a_key", HasSubstr("not those of the input")),
                                   Pair("repeats_an_index", HasSubstr("twice")),
                                   Pair("rotates", "key 2500 is out of order"),
                                   Pair("takes_a_late_tie", HasSubstr("left out"))));
}

}  // namespace
}  // namespace peakline::test
