// Four ranks on this machine, under mpirun and under a stand-in for srun.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "results/formats/json.hpp"
#include "support/files.hpp"
#include "support/program.hpp"
#include "support/records.hpp"

namespace peakline::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

/// Starts the ranks as a step of Slurm's, and ends one that has stopped.
constexpr const char* stand_in_srun = R"(#!/bin/bash
while [[ $1 == --* ]]; do shift; done
export SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=4
for rank in 1 2 3; do SLURM_PROCID=$rank "$@" & others[rank]=$!; done
SLURM_PROCID=0 "$@"
status=$?
kill -KILL "${others[@]}" 2>/dev/null
exit $status
)";

class Ranks : public testing::Test {
 protected:
  Ranks() {
    folder.write("srun", stand_in_srun);
    std::filesystem::permissions(folder / "srun", std::filesystem::perms::owner_all);
  }

  /// `faults` are the four ranks' PACED_FAULT, with commas between.
  [[nodiscard]] Outcome run(const std::string& launcher, const std::string& faults,
                            const std::string& arguments = "") const {
    folder.write("rank",
                 fmt::format("IFS=, read -ra faults <<<'{}'\n"
                             "PACED_FAULT=${{faults[${{OMPI_COMM_WORLD_RANK:-$SLURM_PROCID}}]}}"
                             " exec \"$@\"\n",
                             faults));
    return run_program(
        fmt::format("run paced -d cpu -a items=100,200 --samples 3 --tolerance 70 --energy none "
                    "--json - --spool '{}' {} {}",
                    (folder / "spool").string(), load("test_modules/paced.so"), arguments),
        fmt::format("timeout 100 {} bash '{}'", launcher, (folder / "rank").string()));
  }

  [[nodiscard]] std::string srun() const { return (folder / "srun").string(); }

  /// With the host left out, and without those that a busy test machine may cause.
  static std::vector<std::string> findings_of(const Outcome& outcome) {
    std::vector<std::string> lines;
    for (const detail::Finding& finding :
         outcome.json().at("runs").at(0).get<detail::Run>().findings) {
      if (finding.kind != "busy" && finding.kind != "governor" && finding.kind != "throttling") {
        const std::string& id = finding.device;
        lines.push_back(id.substr(std::min(id.find('/'), id.size())) + ' ' + finding.text);
      }
    }
    return lines;
  }

  TemporaryFolder folder;
};

class MpiRanks : public Ranks {
 protected:
  void SetUp() override {
    // NOLINTNEXTLINE(bugprone-command-processor): a fixed command
    const bool has_mpirun = std::system("mpirun --version 2>&1 | grep -q 'Open MPI'") == 0;
    if (!has_mpirun || !std::filesystem::exists(built_file("lib/peakline/mpi.link"))) {
      GTEST_SKIP() << "there is no Open MPI, or the build has none";
    }
  }

  /// It keeps to shared memory and the loopback interface. MPI's own leaks are not ours.
  static constexpr const char* mpirun =
      "env ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 mpirun -n 4 --allow-run-as-root "
      "--oversubscribe --bind-to none --host localhost:4 --mca pml ob1 --mca btl self,vader "
      "--mca oob_tcp_if_include lo --mca plm_rsh_agent false";
};

TEST_F(MpiRanks, StartEachCaseTogetherAndNameTheSlowAndTheWrong) {
  const Outcome outcome = run(mpirun, "late,wrong,slow,none");
  EXPECT_EQ(outcome.status, 1) << outcome.errors;
  EXPECT_THAT(outcome.errors, testing::Not(HasSubstr("meet in that folder")));
  EXPECT_THAT(findings_of(outcome),
              AllOf(Contains(HasSubstr("/cpu@1 wrong in paced items=200: element 0 is 8")),
                    Contains(ContainsRegex("/cpu@2 slow in . of 2 cases.* in paced items=200"))));
  EXPECT_THAT(outcome.errors, HasSubstr("4 devices on 1 node"));
  const std::vector<detail::Result> results = outcome.results();
  ASSERT_EQ(results.size(), 8U);
  for (std::size_t rank = 1; rank < 4; ++rank) {
    EXPECT_GT(counter(results[2 * rank + 1], "checked_at"), counter(results[1], "set_up_at"));
  }
  EXPECT_THAT(run_program("import " + (folder / "spool").string()).output,
              HasSubstr("already stored"));
}

TEST_F(MpiRanks, AKilledRankIsNamedAndTheRestIsKeptThoughMpiAborts) {
  EXPECT_NE(run(mpirun, "none,none,kill_rank,none", "--no-store").status, 0);
  const Outcome merged = run_program("import " + (folder / "spool").string());
  EXPECT_EQ(merged.status, 0) << merged.errors;
  EXPECT_THAT(merged.output, HasSubstr("4 results on 4 devices"));
  EXPECT_THAT(merged.output, HasSubstr("rank 2 died or hung during cpu paced items=200"));
}

TEST_F(MpiRanks, AHungRankIsNamedAndTheOthersFinish) {
  const Outcome outcome = run(mpirun, "none,none,none,hang_rank", "--timeout 4");
  EXPECT_EQ(outcome.status, 1) << outcome.errors;
  EXPECT_THAT(findings_of(outcome),
              Contains(HasSubstr("rank 3 died or hung during cpu paced items=200")));
  EXPECT_EQ(outcome.results().size(), 7U);
}

TEST_F(Ranks, AllStopIfTheFirstRefusesItsOptions) {
  const Outcome outcome = run(srun(), "", "--expect no_such_run");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("'no_such_run' is no run"));
}

TEST_F(Ranks, TheSlurmExampleAcceptsThroughFilesAlone) {
  const std::filesystem::path script = PEAKLINE_SOURCE_DIR "/examples/accept_cluster.sbatch";
  if (!std::filesystem::exists(script)) {
    GTEST_SKIP() << "the sources are not here";
  }
  const std::string job = "paced -d cpu --quick --tolerance 95" + load("test_modules/paced.so");
  folder.write("reference.json", run_program("run --no-store --json - " + job).output);
  // run_program puts the program's path after the prefix, which makes it the shell's $0.
  const Outcome outcome =
      run_program(job, fmt::format(R"(cd '{}'; SLURM_JOB_ID=7 timeout 100 bash -c )"
                                   R"('PATH=$PWD:${{0%/*}}:$PATH "{}" reference.json 0.3 "$@"')",
                                   (folder / "").string(), script.string()));
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_THAT(outcome.errors, HasSubstr("meet in that folder"));
  EXPECT_THAT(outcome.output, HasSubstr("/cpu@3: passes against reference.json in 1 of 1 cases"));
  EXPECT_THAT(detail::read_trimmed(folder / "peakline-7/report.html"),
              HasSubstr("<h2>Cluster</h2>"));
}

Outcome run_paced_alone(const std::string& arguments, const std::string& fault) {
  return run_program("run paced -d cpu --json -" + load("test_modules/paced.so") + arguments,
                     "PACED_FAULT=" + fault);
}

TEST(OneNode, FailsAgainstAFasterReference) {
  ASSERT_EQ(run_paced_alone("--quick --label good", "none").status, 0);
  const Outcome outcome = run_paced_alone("--samples 2 --expect good --tolerance 50%", "slow");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, ContainsRegex("cpu: fails against run [0-9]+ .good. in 1 of 1"));
  EXPECT_LT(counter(outcome.results().at(0), "share_of_expected"), 0.5);
}

TEST(OneNode, ASoakChecksEveryLap) {
  const Outcome sound = run_paced_alone("-a items=100,200 --duration 0.4s", "none");
  EXPECT_EQ(sound.status, 0) << sound.errors;
  ASSERT_THAT(sound.results(), ElementsAre(testing::Field(&detail::Result::mode, "soak")));
  EXPECT_EQ(counter(sound.results()[0], "soak_laps"), sample_count(sound.results()[0]));

  const Outcome wrong = run_paced_alone("--duration 0.2", "wrong");
  EXPECT_EQ(wrong.status, 1);
  EXPECT_EQ(counter(wrong.results().at(0), "soak_faulty_laps"),
            counter(wrong.results().at(0), "soak_laps"));
}

TEST(OneNode, KeepsAllItsCpusWhenOpenMpBindsThreads) {
  const auto threads = [](const char* binding) {
    const Outcome outcome = run_program(
        "run paced -d cpu --quick --no-store --json -" + load("test_modules/paced.so"), binding);
    return outcome.json()["runs"][0]["devices"][0]["compute_units"].get<int>();
  };
  EXPECT_EQ(threads("OMP_PROC_BIND=true"), threads("OMP_PROC_BIND=false"));
}

TEST(OneNode, RefusesATimeOrToleranceThatIsNone) {
  for (const char* option : {"--duration soon", "--duration 0", "--tolerance 100"}) {
    const Outcome outcome = run_paced_alone(option, "none");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr("such as"));
  }
}

}  // namespace
}  // namespace peakline::test
