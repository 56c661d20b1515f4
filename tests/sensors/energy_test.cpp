// Whole runs on a machine whose one package draws 50 W.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <chrono>
#include <nlohmann/json.hpp>
#include <thread>

#include "harness/sensors/load.hpp"
#include "results/sensed.hpp"
#include "support/program.hpp"
#include "support/records.hpp"

namespace peakline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<bool> which_have(const Outcome& outcome, const char* name) {
  std::vector<bool> have;
  for (const detail::Result& result : outcome.results()) {
    have.push_back(detail::find(result.counters, name) != nullptr);
  }
  return have;
}

class FiftyWatts : public testing::Test {
 protected:
  FiftyWatts() {
    sysfs.write("class/powercap/intel-rapl:0/name", "package-0");
    sysfs.write("class/powercap/intel-rapl:0/energy_uj", "0");
  }

  void switch_on() {
    counter_ = std::jthread([this](const std::stop_token& stop) {
      const auto start = std::chrono::steady_clock::now();
      while (!stop.stop_requested()) {
        const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
        sysfs.write("next", fmt::format("{:.0f}", 50e6 * seconds.count()));
        std::filesystem::rename(sysfs / "next", sysfs / "class/powercap/intel-rapl:0/energy_uj");
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
      }
    });
  }

  [[nodiscard]] Outcome run(const std::string& arguments) const {
    return run_program("run -d cpu --samples 2 --no-store --json - " + arguments,
                       fmt::format("PEAKLINE_SYSFS='{}'", (sysfs / "").string()));
  }

  TemporaryFolder sysfs;

 private:
  std::jthread counter_;
};

constexpr const char* two_paced_cases = " paced -a items=100,200 ";

TEST_F(FiftyWatts, APlainRunMeasuresEachBenchmarksLargestCase) {
  switch_on();
  const Outcome outcome = run(load("test_modules/paced.so") + two_paced_cases);
  ASSERT_THAT(which_have(outcome, "power_watts"), ElementsAre(false, true));
  const detail::Result result = outcome.results()[1];
  const double watts = counter(result, "power_watts");
  EXPECT_NEAR(watts, 50, 25);
  EXPECT_NEAR(counter(result, "work_per_joule") * watts / counter(result, "load_rate"), 1, 1e-9);
  EXPECT_NEAR(counter(result, "work_per_joule") * counter(result, "energy_joules"), 200, 1e-6);
  EXPECT_THAT(outcome.errors, HasSubstr("items/J"));

  sysfs.write("run.json", outcome.output);
  const std::string page = run_program("report -o - " + (sysfs / "run.json").string()).output;
  EXPECT_THAT(page, HasSubstr("<h2>Energy</h2>"));
  EXPECT_THAT(page, HasSubstr("items/J"));
}

TEST_F(FiftyWatts, TheFlagChoosesAllOrNone) {
  switch_on();
  const std::string cases = load("test_modules/paced.so") + two_paced_cases;
  EXPECT_THAT(which_have(run(cases + "--energy all"), "power_watts"), ElementsAre(true, true));
  EXPECT_THAT(which_have(run(cases + "--energy none"), "load_seconds"), ElementsAre(false, false));
  EXPECT_THAT(which_have(run(cases + "--quick"), "load_seconds"), ElementsAre(false, false));
}

TEST_F(FiftyWatts, ACounterThatStandsStillIsAbsentNotZero) {
  const Outcome outcome = run(load("test_modules/paced.so") + two_paced_cases);
  EXPECT_THAT(which_have(outcome, "power_watts"), ElementsAre(false, false));
  EXPECT_THAT(which_have(outcome, "work_per_joule"), ElementsAre(false, false));
}

TEST_F(FiftyWatts, NoSensorCostsNoTime) {
  std::filesystem::remove_all(sysfs / "class");
  const Outcome outcome = run(load("test_modules/paced.so") + two_paced_cases + "--energy all");
  EXPECT_THAT(which_have(outcome, "load_seconds"), ElementsAre(false, false));
}

TEST_F(FiftyWatts, AFindingIsPrintedStoredAndReported) {
  sysfs.write("devices/system/cpu/cpu0/cpufreq/scaling_governor", "powersave\n");
  const Outcome outcome = run(load("test_modules/paced.so") + "paced --energy none");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.errors, HasSubstr("cpu: the CPU's governor is powersave"));
  sysfs.write("run.json", outcome.output);
  EXPECT_EQ(run_program("import " + (sysfs / "run.json").string()).status, 0);
  EXPECT_THAT(run_program("report last -o -").output, HasSubstr("governor is powersave"));
  EXPECT_THAT(run_program("export last --format md").output, HasSubstr("## Findings"));
}

TEST(Load, SaysWhatElseItsJoulesPaidFor) {
  const auto includes = [](double seconds_a_call, const detail::LoadedJob& job,
                           const detail::sensed::Words& reasons = {}) {
    detail::Fields counters;
    record_load({.seconds = 1,
                 .seconds_a_call = seconds_a_call,
                 .watts = 300,
                 .state = {},
                 .throttle_reasons = reasons},
                job, detail::Sensors(), counters);
    return detail::sensed::spoken(detail::sensed::words(counters, "energy_includes"));
  };
  const detail::LoadedJob kernel{.work = 1, .call_seconds = 1e-3, .is_queued = true};
  detail::LoadedJob in_place = kernel;
  in_place.restores = true;
  EXPECT_EQ(includes(1e-3, kernel), "");
  EXPECT_EQ(includes(2e-3, kernel), "idle gaps");
  EXPECT_EQ(includes(5e-6, kernel), "idle gaps");
  EXPECT_EQ(includes(2e-3, kernel, {"power_cap"}), "");
  EXPECT_EQ(includes(2e-3, in_place), "restores");
}

}  // namespace
}  // namespace peakline::test
