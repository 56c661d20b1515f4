// A case that goes wrong costs no other result.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/program.hpp"

namespace peakline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Outcome run_faults(const std::string& arguments) {
  return run_program("run faults -d cpu --samples 2 --no-store --json -" +
                     load("test_modules/faults.so") + arguments);
}

std::vector<std::string> statuses(const Outcome& outcome) {
  std::vector<std::string> names;
  for (const detail::Result& result : outcome.results()) {
    names.emplace_back(name_of(result.status));
    EXPECT_EQ(result.rate.has_value(), result.status == detail::Status::ok);
  }
  return names;
}

struct Fault {
  const char* name;
  const char* status;
  int exit_status;
  const char* reason;
};

using FaultyImplementation = testing::TestWithParam<Fault>;
INSTANTIATE_TEST_SUITE_P(That, FaultyImplementation,
                         testing::Values(Fault{"wrong", "wrong", 1, "element 42 is 7, not 42"},
                                         Fault{"idle", "wrong", 1, "element 0 is"},
                                         Fault{"crash", "failed", 1, "crashed: Segmentation fault"},
                                         Fault{"exit", "failed", 1, "exited with status 0"},
                                         Fault{"hang", "failed", 1, "no progress in 4 s"},
                                         Fault{"throw", "failed", 1, "planted exception"},
                                         Fault{"device_error", "failed", 1, "planted fault"},
                                         Fault{"unsupported", "skipped", 0, "planted lack"},
                                         Fault{"print", "ok", 0, ""}),
                         [](const auto& fault) { return fault.param.name; });

TEST_P(FaultyImplementation, CostsOnlyItsOwnResult) {
  const Fault fault = GetParam();
  const Outcome outcome = run_faults(
      std::string("--timeout 4 --impl sound --impl faulty -a fault=first,") + fault.name + ",last");
  EXPECT_EQ(outcome.status, fault.exit_status);
  ASSERT_THAT(statuses(outcome), ElementsAre("ok", "ok", "ok", fault.status, "ok", "ok"));
  EXPECT_THAT(outcome.results()[3].reason, HasSubstr(fault.reason));
}

TEST(Faults, OfAPeerAreShownAndDoNotFailTheRun) {
  const Outcome outcome = run_faults("--impl sound --impl faulty_peer -a fault=wrong,crash");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(statuses(outcome), ElementsAre("ok", "wrong", "ok", "failed"));
  EXPECT_THAT(outcome.errors, HasSubstr("wrong: faults wrong by faulty_peer: element 42"));
}

TEST(Faults, InEveryImplementationOfACaseEndThatCase) {
  EXPECT_THAT(statuses(run_faults("--impl faulty --impl faulty_peer -a fault=crash,last")),
              ElementsAre("failed", "failed", "ok", "ok"));
}

TEST(Faults, InSetUpCostThatCaseAlone) {
  const Outcome outcome = run_faults("--impl sound -a fault=crash_in_set_up,too_large,last");
  ASSERT_THAT(statuses(outcome), ElementsAre("failed", "skipped", "ok"));
  EXPECT_THAT(outcome.results()[1].reason,
              testing::ContainsRegex("1 PiB does not fit on cpu, which can give [0-9.]+ .iB"));
}

TEST(Faults, AreCaughtInProcessToo) {
  const Outcome outcome =
      run_faults("--in-process --impl faulty -a fault=device_error,print,wrong");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(statuses(outcome), ElementsAre("failed", "ok", "wrong"));
  EXPECT_THAT(outcome.errors, HasSubstr("planted chatter"));
}

TEST(Interrupt, KeepsWhatWasMeasured) {
  const Outcome outcome = run_faults("--impl faulty -a fault=first,interrupt,last");
  EXPECT_EQ(outcome.status, 130);
  EXPECT_THAT(statuses(outcome), ElementsAre("ok"));
  EXPECT_EQ(outcome.json()["runs"][0]["interrupted"], true);
}

TEST(Repeat, KeepsEachProcessesSamplesInOneResult) {
  const auto results = run_faults("--impl sound --repeat 3").results();
  ASSERT_EQ(results.size(), 1U);
  ASSERT_EQ(results[0].repeats.size(), 3U);
  EXPECT_EQ(results[0].repeats[2].seconds.samples.size(), 2U);
}

}  // namespace
}  // namespace peakline::test
