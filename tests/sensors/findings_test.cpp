#include "results/findings.hpp"

#include <gmock/gmock.h>

#include "report/findings_text.hpp"
#include "support/records.hpp"

namespace peakline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// It begins as a healthy H100.
class Examined : public testing::Test {
 protected:
  Examined() {
    run.devices[0].facts = {{"rated_bytes_per_second", 3352e9},
                            {"rated_f32_flops", 66.9e12},
                            {"pcie_lanes", 16},
                            {"pcie_most_lanes", 16},
                            {"power_limit_watts", 700},
                            {"default_power_limit_watts", 700}};
    run.results.clear();
    add("peak.copy", {{"bytes", 1 << 30}}, 3041e9);
    add("peak.fma", {{"type", "f32"}}, 66.5e12);
    for (const char* name : {"peak.gemm", "scan", "sort", "fft"}) {
      add(name, {}, 1);
    }
    detail::set(run.results[2].counters, "load_throttle_reasons", "power_cap");
  }

  void add(const char* benchmark, detail::Fields axes, double rate) {
    detail::Result& result = run.results.emplace_back(scan_result("peakline", Role::own, 1));
    result.benchmark = benchmark;
    result.axes = std::move(axes);
    result.rate = {.value = rate, .unit = "B/s"};
    result.limit.reset();
  }

  [[nodiscard]] std::vector<std::string> found() const {
    std::vector<std::string> texts;
    for (const detail::Finding& finding : detail::examine_devices(run)) {
      texts.push_back(finding.kind + ": " + finding.text);
    }
    return texts;
  }

  detail::Run run = sample_run();
};

TEST_F(Examined, AHealthyGpuAtItsPowerCapInMatrixProductsHasNone) {
  EXPECT_THAT(found(), IsEmpty());
}

TEST_F(Examined, FarUnderTheRating) {
  run.results[0].rate = {.value = 1500e9, .unit = "B/s"};
  run.results[1].rate = {.value = 20e12, .unit = "FLOP/s"};
  EXPECT_THAT(found(), ElementsAre(HasSubstr("memory reached 1500 GB/s, 45% of the rated 3352"),
                                   HasSubstr("arithmetic reached 20.0 TFLOP/s, 30%")));
}

TEST_F(Examined, CasesThatAreSlowByChoiceRaiseNoAlarm) {
  run.results.clear();
  add("peak.copy", {{"bytes", 1 << 16}}, 20e9);
  add("peak.fma", {{"type", "f32"}, {"chains", 1}}, 1e12);
  add("peak.fma", {{"type", "f64"}}, 1e12);
  EXPECT_THAT(found(), IsEmpty());
}

TEST_F(Examined, HeatInOneBenchmarkOrThePowerCapInMost) {
  run.results[3].flags = {"throttled"};
  detail::set(run.results[3].counters, "throttle_reasons", "thermal");
  EXPECT_THAT(found(),
              ElementsAre("throttling: throttled in 2 of 6 benchmarks (power cap, thermal)"));
  run.results[3].flags.clear();
  EXPECT_THAT(found(), IsEmpty());
  for (detail::Result& result : run.results) {
    detail::set(result.counters, "load_throttle_reasons", "power_cap");
  }
  EXPECT_THAT(found(), ElementsAre(HasSubstr("6 of 6")));
}

TEST_F(Examined, ANarrowLinkAndALoweredPowerLimit) {
  detail::set(run.devices[0].facts, "pcie_lanes", 4);
  detail::set(run.devices[0].facts, "power_limit_watts", 400);
  EXPECT_THAT(found(), ElementsAre(HasSubstr("4 of its 16 lanes"), HasSubstr("400 W")));
}

TEST_F(Examined, AGovernorMattersToACpuThatItHoldsBack) {
  run.system = {{"governor", "powersave"}};
  EXPECT_THAT(found(), IsEmpty());
  run.devices[0].kind = "cpu";
  EXPECT_THAT(found(), ElementsAre(HasSubstr("powersave")));
  run.system.emplace_back("energy_preference", "performance");
  EXPECT_THAT(found(), IsEmpty());
}

TEST_F(Examined, OtherWork) {
  detail::set(run.results[0].counters, "cpu_wait_share", 0.4);
  detail::set(run.results[1].counters, "other_processes", 2);
  EXPECT_THAT(found(), ElementsAre(HasSubstr("1 of 6 results"), HasSubstr("2 other processes")));
}

TEST_F(Examined, OnlyUncorrectedErrorsFailTheRun) {
  detail::set(run.results[0].counters, "ecc_corrected", 3);
  EXPECT_FALSE(detail::examine_devices(run).at(0).fails);
  detail::set(run.results[1].counters, "ecc_uncorrected", 1);
  EXPECT_TRUE(detail::examine_devices(run).at(0).fails);
  EXPECT_THAT(found(), ElementsAre(HasSubstr("3 corrected, 1 uncorrected")));
}

TEST(HostList, JoinsNeighboursAndKeepsPadding) {
  EXPECT_EQ(detail::host_list({"n009", "n010", "n008", "n020", "login", "n010", "g9", "g10", "x1"}),
            "g[9-10], login, n[008-010,020], x1");
  std::vector<std::string> scattered;
  for (int number = 0; number < 100; number += 2) {
    scattered.push_back("n" + std::to_string(number));
  }
  EXPECT_THAT(detail::host_list(scattered), testing::EndsWith(",30] and 34 others"));
}

}  // namespace
}  // namespace peakline::test
