// Saving runs, and `runs`, `compare` and `history`, as a user types them.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "results/formats/formats.hpp"
#include "results/formats/json.hpp"
#include "results/simulated_runs.hpp"
#include "results/store/store.hpp"
#include "support/program.hpp"

namespace peakline::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Tracking : public testing::Test {
 public:
  // NOLINTNEXTLINE(modernize-use-nodiscard)
  Outcome type(const std::string& arguments, const std::string& prefix = "") const {
    return run_program(arguments, "cd '" + (folder / "").string() +
                                      "' && export PEAKLINE_STORE=store.db && " + prefix);
  }

  // NOLINTNEXTLINE(modernize-use-nodiscard)
  Outcome measure(const std::string& arguments, const std::string& prefix = "") const {
    return type("run faults -d cpu --impl faulty" + load("test_modules/faults.so") + arguments,
                prefix);
  }

  [[nodiscard]] detail::Store store() const { return detail::Store(folder / "store.db"); }

  void add(const std::string& label, const std::vector<double>& slowdowns = {}) {
    detail::Run run = machine.run(slowdowns);
    run.label = label;
    store().add({&run, 1});
  }

  TemporaryFolder folder;
  SimulatedMachine machine;
};

TEST_F(Tracking, ARunIsSavedAsItsFileHasItUnlessThatIsDeclined) {
  EXPECT_THAT(measure("--samples 2 --no-store").output, Not(HasSubstr("Saved")));
  EXPECT_FALSE(std::filesystem::exists(folder / "store.db"));
  const Outcome outcome = measure("--samples 2 --repeat 2 --json -");
  EXPECT_THAT(outcome.errors, testing::EndsWith("Saved as run 1. Report: peakline report 1"));
  EXPECT_EQ(detail::write_json({store().load(1)}), outcome.output + '\n');
}

TEST_F(Tracking, TheStoreIsTheNamedOneOrInTheDataFolder) {
  measure("--samples 1", "PEAKLINE_STORE= XDG_DATA_HOME=\"$PWD/data\"");
  for (const char* arguments :
       {"runs --store data/peakline/store.db", "--store data/peakline/store.db runs"}) {
    EXPECT_THAT(type(arguments).output, ContainsRegex("1 +20[0-9-]+ .* cpu +1"));
  }
  EXPECT_THAT(type("runs").errors, HasSubstr("has no runs"));
}

TEST_F(Tracking, ARunThatIsInterruptedOrKilledKeepsItsFinishedCases) {
  EXPECT_EQ(measure("--samples 1 -a fault=first,interrupt,last").status, 130);
  measure("--samples 1 --in-process -a fault=first,second,kill,last");
  EXPECT_THAT(type("runs").output, ContainsRegex("1  interrupted\n.* 2  unfinished"));
  EXPECT_TRUE(store().load(2).interrupted);
}

TEST_F(Tracking, ARunThatTheStoreCannotTakeIsKeptInAFile) {
  machine.cases = 300;
  add("earlier");
  const Outcome outcome = measure("--samples 1 -a fault=first,last", "ulimit -f 200 &&");
  EXPECT_EQ(outcome.status, 2);
  const std::string file = outcome.errors.substr(outcome.errors.rfind(' ') + 1);
  EXPECT_EQ(detail::read_runs(folder / file).at(0).results.size(), 2U);
  EXPECT_EQ(store().load(1).results.size(), 300U);

  folder.write("notes.txt", "not a store");
  EXPECT_EQ(measure("--store notes.txt").output, "");
  const Outcome homeless =
      measure("--samples 1", "PEAKLINE_STORE= XDG_DATA_HOME=\"$PWD/notes.txt\"");
  EXPECT_EQ(homeless.status, 0);
  EXPECT_THAT(homeless.errors, HasSubstr("peakline import peakline-"));
}

TEST_F(Tracking, RunsAreLabelledAnnotatedAndDeleted) {
  add("");
  add("");
  type("runs label last~1 before");
  type("runs annotate before note=x gone=1 driver=1.10");
  type("runs annotate 1 gone=");
  type("runs annotate before -d cpu node_fraction=0.25");
  EXPECT_EQ(type("runs delete last 7").status, 2);
  EXPECT_EQ(type("runs delete last").output, "Deleted run 2.");
  const auto runs = type("runs --json -").json()["runs"];
  ASSERT_EQ(runs.size(), 1U);
  EXPECT_EQ(runs[0]["annotations"].dump(), R"({"note":"x","driver":"1.10"})");
  EXPECT_EQ(runs[0]["devices"][0]["annotations"]["node_fraction"], 0.25);
}

TEST_F(Tracking, CompareFailsOnlyOnARegression) {
  add("main");
  add("slow", {1.25});
  folder.write("same.json", detail::write_json({machine.run()}));
  const Outcome outcome = type("compare main same.json last --json -");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, ContainsRegex("b0 +i32 size=0 .* 0\\.[78].* slower"));
  const auto comparisons = outcome.json()["comparisons"];
  EXPECT_EQ(comparisons[0]["passed"], true);
  EXPECT_LT(comparisons[1]["cases"][0]["ci_low"], 0.8);
  EXPECT_GT(comparisons[1]["cases"][0]["ci_high"], 0.8);
  for (const auto& [arguments, status] :
       std::vector<std::pair<std::string, int>>{{"slow main", 0},
                                                {"main slow --threshold 30%", 0},
                                                {"main slow -a Size=[1:5]", 0},
                                                {"main same.json --strict", 1},
                                                {"main same.json --strict --threshold 10", 0}}) {
    EXPECT_EQ(type("compare " + arguments).status, status) << arguments;
  }
}

TEST_F(Tracking, HistoryMarksTheRunWhereACaseChanged) {
  for (const double slowdown : {1.0, 1.0, 1.0, 1.0, 1.5, 1.5, 1.5}) {
    add("", {slowdown});
  }
  EXPECT_THAT(type("history 'b*'").output, ContainsRegex("size=0 .* slower from run 5"));
  const Outcome outcome = type("history b0 -a size=0 -d cpu --json -");
  EXPECT_THAT(outcome.errors, ContainsRegex("\n +5 [^\n]* 1\\.[45].× slower\n"));
  const auto changes = outcome.json()["histories"][0]["changes"];
  ASSERT_EQ(changes.size(), 1U);
  EXPECT_EQ(changes[0]["run"], 5);
}

TEST_F(Tracking, LabelsStayText) {
  const std::string label = "=1+1 a|b <script>\x1b[2J";
  add(label);
  add(label, {2});
  for (const char* arguments : {"compare 1 2 --md -", "history b0 -a size=0 --md -"}) {
    const Outcome outcome = type(arguments);
    EXPECT_THAT(outcome.output, HasSubstr("=1+1 a\\|b &lt;script\\> \\[2J"));
    EXPECT_THAT(outcome.errors, HasSubstr("=1+1 a|b <script> [2J"));
  }
  const Outcome listing = type("runs --json -");
  EXPECT_EQ(listing.json()["runs"][0]["label"], label);
  EXPECT_THAT(listing.errors, Not(HasSubstr("\x1b")));
}

TEST_F(Tracking, BadUsageGetsOneLineWithTheCause) {
  add("main");
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"compare main", "name a baseline and another"},
           {"compare mian last", "did you mean 'main'?"},
           {"compare 1 last~1", "is no run in the store"},
           {"compare 1 1 -d cuda:0", "no common case"},
           {"compare 1 1 --threshold 0.05", "write 5% or 0.05%"},
           {"compare 1 1 --threshold nan", "not a percentage"},
           {"history scan", "no figure of a benchmark 'scan'"},
           {"history b0 -a size=99", "no stored case"},
           {"runs lable 1 x", "did you mean 'label'?"},
           {"runs annotate 1 price", "write KEY=VALUE"},
           {"runs annotate 1 -d cuda:0 a=b", "it has: cpu"},
           {"runs --json store.db", "write to another file"},
           {"runs --store .", "is a folder"}}) {
    SCOPED_TRACE(arguments);
    const Outcome outcome = type(arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, testing::AllOf(HasSubstr(cause), Not(HasSubstr("\n"))));
  }
}

TEST_F(Tracking, ACaseWhoseThreadsWaitForACpuIsFlagged) {
  if (!std::filesystem::exists("/proc/self/schedstat")) {
    GTEST_SKIP() << "this kernel does not say how long a thread waited";
  }
  const Outcome outcome = measure("--samples 3 -a fault=crowd --json -",
                                  "taskset -c " + std::to_string(sched_getcpu()));
  EXPECT_THAT(outcome.results().at(0).flags, testing::Contains("contended"));
}

}  // namespace
}  // namespace peakline::test
