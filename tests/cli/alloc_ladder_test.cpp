// The `alloc` and `ladder.*` benchmarks, through the program.

#include <map>
#include <set>

#include "support/devices.hpp"
#include "support/program.hpp"
#include "support/records.hpp"

namespace peakline::test {
namespace {

using detail::Result;
using testing::HasSubstr;
using testing::IsSupersetOf;

class AllocAndLadder : public OnDevice {
 protected:
  static Outcome run(const std::string& arguments) {
    return run_program("run " + arguments + " -d " + GetParam() +
                       " --samples 1 --no-store --json -");
  }

  static std::vector<Result> run_right(const std::string& arguments) {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    std::vector<Result> results = outcome.results();
    for (const Result& result : results) {
      EXPECT_TRUE(result.verified) << result.benchmark << ' ' << detail::to_text(result.axes)
                                   << " by " << result.implementation << ": " << result.reason;
    }
    return results;
  }
};

using AllocSuite = AllocAndLadder;
INSTANTIATE_TEST_SUITE_P(On, AllocSuite, every_back_end(), back_end_name);

TEST_P(AllocSuite, GivesEachAllocatorATimeAndAUtilisationOnEachTrace) {
  std::map<std::string, int> traces;
  for (const Result& result : run_right("alloc -a live=5")) {
    ++traces[result.implementation];
    EXPECT_GT(counter(result, "seconds_each"), 0);
    if (result.role == Role::own) {
      EXPECT_GE(counter(result, "peak_reserved_bytes"), counter(result, "peak_live_bytes"));
      EXPECT_NEAR(counter(result, "utilisation"),
                  counter(result, "peak_live_bytes") / counter(result, "peak_reserved_bytes"),
                  1e-4);
    }
  }
  EXPECT_THAT(traces, IsSupersetOf(std::map<std::string, int>{
                          {"peakline", 3}, {"size_class", 3}, {"buddy", 3}}));
  EXPECT_EQ(traces["malloc"], device().backend() == Backend::cpu ? 3 : 0);
  EXPECT_EQ(traces["cuda_malloc"] + traces["cuda_async"],
            device().backend() == Backend::cuda ? 6 : 0);
}

using AllocCheck = AllocAndLadder;
INSTANTIATE_TEST_SUITE_P(On, AllocCheck, testing::Values("cpu"), back_end_name);

TEST_P(AllocCheck, CatchesBlocksThatOverlapOrLoseTheirContent) {
  const Outcome outcome = run("alloc -a pattern=fixed -a live=4 --impl overlaps --impl scribbles" +
                              load("test_modules/alloc_faults.so"));
  EXPECT_EQ(outcome.status, 1);
  const std::vector<Result> results = outcome.results();
  ASSERT_EQ(results.size(), 2U);
  EXPECT_THAT(results[0].reason, HasSubstr("overlaps block"));
  EXPECT_THAT(results[1].reason, HasSubstr("lost the tag"));
}

using LadderSuite = AllocAndLadder;
INSTANTIATE_TEST_SUITE_P(On, LadderSuite, testing::Values("cpu", "cuda:0"), back_end_name);

TEST_P(LadderSuite, EveryStepIsRightAtAwkwardSizes) {
  const bool is_gpu = device().backend() == Backend::cuda;
  std::set<std::string> steps;
  for (const Result& result :
       run_right(is_gpu ? "'ladder.*' -a block=128,1024 -a elements=1,2,255,256,257,70001"
                        : "'ladder.*' -a elements=1,1001")) {
    EXPECT_EQ(result.role, result.implementation == "peakline" ? Role::own : Role::step);
    EXPECT_EQ(detail::find(result.axes, "block") != nullptr, is_gpu);
    steps.insert(result.benchmark + ' ' + result.implementation);
  }
  EXPECT_THAT(steps, IsSupersetOf({"ladder.scan peakline", "ladder.compact peakline",
                                   "ladder.sort peakline"}));
  if (is_gpu) {
    EXPECT_THAT(steps, IsSupersetOf({"ladder.scan naive", "ladder.scan work_efficient",
                                     "ladder.scan compacted_threads", "ladder.scan shared_memory",
                                     "ladder.compact scan_scatter", "ladder.sort split"}));
  } else {
    EXPECT_THAT(steps, IsSupersetOf({"ladder.scan serial", "ladder.compact serial",
                                     "ladder.compact with_scan"}));
  }
}

}  // namespace
}  // namespace peakline::test
