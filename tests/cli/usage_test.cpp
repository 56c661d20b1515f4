#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "runtime/build.hpp"
#include "support/files.hpp"
#include "support/program.hpp"

namespace peakline::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string small_run() {
  return "run faults -d cpu --impl sound --samples 1 --no-store" + load("test_modules/faults.so");
}

TEST(Usage, ThatIsBadGetsOneLineWithTheCauseAndStatusTwo) {
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "name a command"},
           {"rnu", "did you mean 'run'?"},
           {"run --quikc", "did you mean '--quick'?"},
           {"run scna", "did you mean 'scan'?"},
           {"run scan -a elemnts=4", "did you mean 'elements'?"},
           {"run scan -a elements=0", "at least 1"},
           {"run -d cuda:99", "there is no device 'cuda:99'"},
           {"run -d cdua:0", "did you mean 'cuda:0'?"},
           {"run -d gpu", "a GPU is named by its back end"},
           {"run --tolerance 0.05", "write 5% or 0.05%"},
           {"run --quick --full", "excludes"},
           {"run --samples -1", "--samples"},
           {"run --timeout nan", "--timeout"},
           {"run --json - --csv -", "two outputs"},
           {"run --json /no/such/folder/x.json", "cannot write '/no/such/folder/x.json'"},
           {"list --load /no/such.so", "cannot load the module /no/such.so"},
           {"list" + load("test_modules/outdated.so"), "rebuild it"}}) {
    SCOPED_TRACE(arguments);
    const Outcome outcome = run_program(arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.output, "");
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
    EXPECT_THAT(outcome.errors, Not(HasSubstr("\n")));
  }
}

TEST(Devices, SaysWhyABackEndHasNone) {
  const TemporaryFolder no_drivers;
  const Outcome outcome =
      run_program("devices --json -", "OCL_ICD_VENDORS='" + (no_drivers / "").string() + "'");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.json()["devices"][0]["id"], "cpu");
  EXPECT_THAT(outcome.json()["absent"]["opencl"].dump(),
              HasSubstr("no OpenCL driver is installed"));
}

TEST(Devices, CountsOnlyTheThreadsThatTheProcessMayRun) {
  const std::string one_cpu = "taskset -c " + std::to_string(sched_getcpu());
  for (const std::string& prefix : {one_cpu, std::string("OMP_NUM_THREADS=1")}) {
    EXPECT_EQ(run_program("devices --json -", prefix).json()["devices"][0]["compute_units"], 1)
        << prefix;
  }
}

TEST(List, ShowsAxesImplementationsAndTheUnitOfWork) {
  const Outcome outcome = run_program("list 's*'");
  EXPECT_THAT(outcome.output, testing::ContainsRegex("unit of work +an element"));
  EXPECT_THAT(outcome.output, testing::ContainsRegex("-a kind +exclusive \\(or inclusive\\)"));
  EXPECT_THAT(outcome.output, testing::ContainsRegex("on cpu +peakline"));
  EXPECT_THAT(outcome.output, Not(HasSubstr("peak.copy")));
  EXPECT_EQ(run_program("list reduce --json -").json()["benchmarks"][0]["axes"][0]["name"], "type");
}

TEST(List, ShowsOnlyTheBackEndsOfThisBuild) {
  const std::string listing = run_program("list ray.fire").output;
  EXPECT_EQ(listing.find("on cuda") != std::string::npos, detail::built_with_cuda);
  EXPECT_EQ(listing.find("on vulkan") != std::string::npos, detail::built_with_vulkan);
}

TEST(Program, LoadsNoLibraryFromTheWorkingDirectory) {
  const TemporaryFolder folder;
  for (const char* library : {"libc.so.6", "libstdc++.so.6", "libOpenCL.so.1"}) {
    folder.write(library, "not a library");
  }
  const Outcome outcome =
      run_program("list scan", "cd '" + (folder / "").string() + "' && env -u LD_LIBRARY_PATH");
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
}

TEST(Run, WritesEveryFormatAndATableWithoutColourInAPipe) {
  const TemporaryFolder folder;
  folder.write("r.json", "an older file");
  const Outcome outcome =
      run_program(small_run() + "--label 'a|b' --json r.json --csv r.csv --md r.md",
                  "cd '" + (folder / "").string() + "' &&");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.output, testing::ContainsRegex("faults +none +sound .*items/s +ok"));
  EXPECT_THAT(outcome.output + outcome.errors, Not(HasSubstr("\x1b")));
  EXPECT_THAT(outcome.output, Not(HasSubstr("±"))) << "one sample has no interval";
  const auto run = nlohmann::json::parse(detail::read_trimmed(folder / "r.json"))["runs"][0];
  EXPECT_EQ(run["label"], "a|b");
  EXPECT_THAT(run["id"].get<std::string>(),
              testing::MatchesRegex("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"));
  for (const char* fact : {"host", "cpu", "os", "kernel", "compiler", "memory"}) {
    EXPECT_TRUE(run["system"].contains(fact)) << fact;
  }
  EXPECT_THAT(detail::read_trimmed(folder / "r.csv"), HasSubstr(",faults,fault=none,sound,"));
  EXPECT_THAT(detail::read_trimmed(folder / "r.md"), HasSubstr("| faults | none | sound |"));
}

TEST(Run, WritesTheOtherFilesWhenOneDiskIsFull) {
  const Outcome outcome = run_program(small_run() + "--json /dev/full --csv -");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("cannot write '/dev/full': No space left"));
  EXPECT_THAT(outcome.output, HasSubstr(",faults,"));
}

}  // namespace
}  // namespace peakline::test
