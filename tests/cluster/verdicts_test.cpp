// What is said of simulated nodes, from their spools.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <peakline/error.hpp>
#include <random>

#include "cluster/spool.hpp"
#include "report/document/writers.hpp"
#include "report/report.hpp"
#include "report/terminal.hpp"
#include "results/cluster/judge.hpp"
#include "results/cluster/soak.hpp"
#include "results/formats/json.hpp"
#include "support/program.hpp"
#include "support/records.hpp"

namespace peakline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string spool_of(std::size_t rank, std::size_t ranks, const detail::Result& result) {
  detail::Run heading;
  heading.id = fmt::format("00000000-0000-4000-8000-{:012}", rank);
  heading.system = {{"host", fmt::format("node{:04}", rank)}, {"bios", rank == 77 ? "1.0" : "1.2"}};
  detail::DeviceRecord device = sample_run().devices[0];
  device.id = fmt::format("node{:04}/cuda:0", rank);
  return detail::to_line({{"format", "peakline-spool"},
                          {"job", "simulated"},
                          {"ranks", ranks},
                          {"run", heading},
                          {"rank", rank}}) +
         detail::to_line({{"device", device}, {"results", std::vector{result}}, {"rank", rank}});
}

std::string end_of(std::size_t rank) {
  return detail::to_line({{"end", "finished"}, {"rank", rank}});
}

std::vector<std::string> places_with(const detail::Run& run, std::string_view kind) {
  std::vector<std::string> places;
  for (const detail::Finding& finding : run.findings) {
    if (finding.kind == kind) {
      places.push_back(finding.device);
    }
  }
  return places;
}

TEST(ThousandNodes, FitAScreenAndAPage) {
  const TemporaryFolder folder;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same nodes every time
  std::lognormal_distribution<double> scatter(0, 0.03);
  for (std::size_t rank = 0; rank < 999; ++rank) {
    const bool is_in_hot_rack = rank >= 400 && rank < 440;
    detail::Result result =
        scan_result("peakline", Role::own, 1e-3 * scatter(random) * (is_in_hot_rack ? 1.6 : 1));
    if (rank == 5) {
      reject(result, detail::Status::wrong, "<b>element 3</b>");
    }
    folder.write(detail::spool_file("job", rank),
                 spool_of(rank, 1000, result) + (rank == 800 ? R"({"activ)" : end_of(rank)));
  }
  const std::vector<detail::Run> runs = detail::merge_spools(detail::find_spools(folder / ""));
  const detail::Run& run = runs.at(0);
  EXPECT_EQ(places_with(run, "slow").size(), 40U);
  EXPECT_THAT(places_with(run, "wrong"), ElementsAre("node0005/cuda:0"));
  EXPECT_THAT(places_with(run, "lost_rank"), ElementsAre("node0800", ""));

  const std::string text =
      cluster_report(run, detail::Colour::off) + findings_report(run, detail::Colour::off);
  EXPECT_LT(std::ranges::count(text, '\n'), 24) << text;
  EXPECT_THAT(text, HasSubstr("958 ok, 40 slow, 1 WRONG"));
  EXPECT_THAT(text, HasSubstr("and 37 more: node[04"));
  EXPECT_THAT(text, HasSubstr("rank 999 was never heard from"));

  const std::string page = detail::report::to_html(detail::report::make_report(runs, {}));
  EXPECT_LT(page.size(), 500'000U);
  EXPECT_THAT(page, HasSubstr("on 999 nodes"));
  EXPECT_THAT(page, HasSubstr("<td>node0077</td>"));
  EXPECT_THAT(page, testing::Not(HasSubstr("<b>element 3")));
}

TEST(Spools, ReadAlikeHoweverTheyWereCopiedAndNameTheirDamage) {
  const TemporaryFolder folder;
  const std::string spool = spool_of(0, 2, scan_result("peakline", Role::own, 1)) + end_of(0);
  std::string saved_again = "\xEF\xBB\xBF";
  for (const char letter : spool) {
    saved_again += letter == '\n' ? "\r\n" : std::string(1, letter);
  }
  folder.write("plain", spool);
  folder.write("saved again", saved_again);
  EXPECT_EQ(detail::find_spools(folder / "").size(), 2U);
  EXPECT_EQ(write_json(detail::merge_spools({folder / "saved again", folder / "plain"})),
            write_json(detail::merge_spools({folder / "plain"})));

  folder.write("damaged", spool + end_of(2));
  EXPECT_THAT([&] { static_cast<void>(detail::merge_spools({folder / "damaged"})); },
              testing::ThrowsMessage<InvalidArgument>(HasSubstr("damaged, line 4: ")));
}

/// One GPU on each node, and each one's time for a scan.
detail::Run nodes_taking(std::initializer_list<double> times) {
  detail::Run run;
  for (const double seconds : times) {
    const std::string host = fmt::format("n{}", run.nodes.size());
    run.nodes.push_back({{"host", host}});
    run.devices.emplace_back(sample_run().devices[0]).id = host + "/cuda:0";
    run.results.emplace_back(scan_result("peakline", Role::own, seconds)).device = host + "/cuda:0";
  }
  return run;
}

TEST(Expectation, FailsAClusterThatIsSlowAllOver) {
  detail::Run run = nodes_taking({1.13, 1.14, 1.08, 1.12});
  detail::judge_run(run, 0.1);
  EXPECT_THAT(run.findings, testing::IsEmpty());
  detail::judge_against(nodes_taking({1, 1, 5}), "the reference", 0.1, run);
  EXPECT_THAT(places_with(run, "under_expected"),
              ElementsAre("n1/cuda:0", "n0/cuda:0", "n3/cuda:0"));
  EXPECT_THAT(places_with(run, "passed"), ElementsAre("n2/cuda:0"));
}

TEST(Expectation, PassesNothingThatItCouldNotCompare) {
  detail::Run run = nodes_taking({1, 1, 1, 1});
  run.devices[0].name = "Another GPU";
  reject(run.results[1], detail::Status::skipped, "too large");
  run.devices[2].error = "it crashed";
  run.nodes.push_back({{"host", "n4"}});
  detail::judge_run(run, 0.1);
  detail::judge_against(nodes_taking({1}), "the reference", 0.1, run);
  EXPECT_THAT(places_with(run, "passed"), ElementsAre("n3/cuda:0"));
  EXPECT_THAT(places_with(run, "missing_gpus"), ElementsAre("n4"));
}

TEST(Expectation, FailsAClusterWhoseNodesAllLackAGpu) {
  detail::Run reference = nodes_taking({1});
  reference.devices.emplace_back(sample_run().devices[0]).id = "n0/cuda:1";
  detail::Result& second = reference.results.emplace_back(scan_result("peakline", Role::own, 1));
  second.device = "n0/cuda:1";
  const auto nodes_that_fail = [&](std::string_view back_end) {
    detail::Run run = nodes_taking({1, 1});
    detail::fail_nodes_short_of_gpus(reference, "the reference", back_end, run);
    return places_with(run, "missing_gpus");
  };
  EXPECT_THAT(nodes_that_fail("cuda"), ElementsAre("n0", "n1"));
  EXPECT_THAT(nodes_that_fail("opencl"), testing::IsEmpty());
  second.benchmark = "one that the run did not choose";
  EXPECT_THAT(nodes_that_fail("cuda"), testing::IsEmpty());
}

TEST(Expectation, FailsANodeWhoseGpusAreAbsentUnlessOnlyItsCpuIsChosen) {
  const TemporaryFolder folder;
  const std::string job = "run faults --impl sound --samples 1 --no-store --tolerance 99" +
                          load("test_modules/faults.so");
  auto file = run_program(job + "-d cpu --json -").json();
  auto& good = file["runs"][0];
  good["results"].push_back(good["results"][0]);
  good["results"].back()["device"] = "opencl:0";
  good["devices"].push_back({{"id", "opencl:0"}, {"name", "A GPU"}, {"kind", "gpu"}});
  folder.write("good.json", file.dump());
  const std::string without_drivers =
      fmt::format("cd '{}' && OCL_ICD_VENDORS=.", (folder / "").string());

  const Outcome outcome = run_program(job + "--expect good.json", without_drivers);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.output, HasSubstr("this node has 0 of the 1 opencl GPU in good.json"));
  EXPECT_THAT(run_program(job + "--expect good.json -d cpu", without_drivers).output,
              testing::AllOf(HasSubstr("against good.json"), testing::Not(HasSubstr("GPU"))));
}

detail::Result lap_taking(double seconds, double work = 1) {
  detail::Result lap = scan_result("peakline", Role::own, seconds * work);
  lap.mode = detail::soak_mode;
  lap.rate = {.value = 1 / seconds, .unit = "items/s"};
  lap.counters = {{"ecc_corrected", 1}, {"temperature_celsius", 50 * seconds}};
  return lap;
}

TEST(Soak, ShowsDriftAndAddsUpItsLaps) {
  detail::Run run = sample_run();
  detail::Result& soak = run.results[0] = {};
  for (const double seconds : {1.0, 1.0, 1.1, 1.5, 1.25, 1.25}) {
    detail::add_lap(soak, lap_taking(seconds, seconds > 1 ? 2 : 1));
  }
  EXPECT_EQ(soak.remark, "6 laps, drift -20.0%");
  EXPECT_EQ(counter(soak, "ecc_corrected"), 6);
  EXPECT_EQ(counter(soak, "temperature_celsius"), 75);
  EXPECT_EQ(detail::find_drift(run, 0.1).size(), 1U);
  EXPECT_EQ(detail::find_drift(run, 0.3).size(), 0U);
  EXPECT_THAT(detail::report::to_html(detail::report::make_report({run}, {})),
              HasSubstr("<h2>Soak</h2>"));

  detail::Result wrong = lap_taking(1);
  reject(wrong, detail::Status::wrong, "a flipped bit");
  detail::add_lap(soak, wrong);
  detail::add_lap(soak, lap_taking(1));
  EXPECT_EQ(soak.reason, "a flipped bit");
  EXPECT_FALSE(soak.rate);
  EXPECT_EQ(soak.remark, "8 laps, 1 faulty");
}

}  // namespace
}  // namespace peakline::test
