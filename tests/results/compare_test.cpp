#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "results/compare/comparison.hpp"
#include "results/contention.hpp"
#include "results/simulated_runs.hpp"

namespace peakline::test {
namespace {

using detail::Comparison;
using detail::Doubt;
using detail::Status;
using detail::Verdict;

Comparison compare(const detail::Run& a, const detail::Run& b,
                   const std::vector<detail::Run>& earlier = {}, double threshold = 0.02) {
  return compare_runs(a, b, threshold, [&](std::span<const detail::CaseKey> cases) {
    std::vector<std::vector<detail::HistoryPoint>> histories(cases.size());
    for (const detail::Run& run : earlier) {
      for (std::size_t i = 0; i < cases.size(); ++i) {
        histories[i].emplace_back().figure =
            case_figure(run.results[i]).value_or(detail::CaseFigure{});
      }
    }
    return histories;
  });
}

struct Scenario {
  const char* name;
  SimulatedMachine machine;
  int trials = 100;
  std::size_t earlier_runs = 0;
};

using Gate = testing::TestWithParam<Scenario>;
INSTANTIATE_TEST_SUITE_P(
    Simulated, Gate,
    testing::Values(Scenario{"fresh_runner", {}, 400},
                    Scenario{"common_drift", {.drift = 0, .common_drift = 0.01}},
                    Scenario{"both_drifts", {.drift = 0.007, .common_drift = 0.007}},
                    Scenario{"repeats", {.repeats = 3}}, Scenario{"history", {}, 200, 10}),
    [](const auto& scenario) { return scenario.param.name; });

TEST_P(Gate, PassesUnchangedCodeAndCatchesOneSlowCaseInThirty) {
  const char* asked = std::getenv("PEAKLINE_TRIALS");
  const int trials = asked != nullptr ? std::stoi(asked) : GetParam().trials;
  SimulatedMachine machine = GetParam().machine;
  std::vector<detail::Run> earlier(GetParam().earlier_runs);
  std::ranges::generate(earlier, [&] { return machine.run(); });
  int false_alarms = 0;
  int catches = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const detail::Run baseline = machine.run();
    if (!earlier.empty()) {
      earlier.erase(earlier.begin());
      earlier.push_back(baseline);
    }
    false_alarms += compare(baseline, machine.run(), earlier).fails(false) ? 1 : 0;
    catches +=
        compare(baseline, machine.run({1.1}), earlier).cases[0].verdict == Verdict::slower ? 1 : 0;
  }
  std::cout << false_alarms << " false alarms and " << catches << " catches in " << trials << '\n';
  EXPECT_LE(20 * false_alarms, trials);
  EXPECT_GE(20 * catches, 19 * trials);
}

TEST(Compare, AllowsForDriftThatTightSamplesHide) {
  SimulatedMachine machine{.noise = 0.001, .drift = 0.05, .common_drift = 0.03};
  int false_alarms = 0;
  for (int trial = 0; trial < 100; ++trial) {
    false_alarms += compare(machine.run(), machine.run()).fails(false) ? 1 : 0;
  }
  EXPECT_LE(false_alarms, 5);
}

TEST(Compare, LearnsThatOneCaseDriftsFromItsHistoryOrItsRepeats) {
  SimulatedMachine machine;
  const detail::Run baseline = machine.run();
  const detail::Run candidate = machine.run({1.2});
  EXPECT_EQ(compare(baseline, candidate).cases[0].verdict, Verdict::slower);
  std::vector<detail::Run> earlier(10);
  std::ranges::generate(earlier, [&] { return machine.run({machine.scatter(0.2)}); });
  EXPECT_EQ(compare(baseline, candidate, earlier).cases[0].verdict, Verdict::undecided);

  machine.repeats = 3;
  const detail::Run steady = machine.run();
  detail::Run unsteady = machine.run({1.2});
  EXPECT_EQ(compare(steady, unsteady).cases[0].verdict, Verdict::slower);
  unsteady.results[0].repeats[0].rate *= 1.4;
  EXPECT_EQ(compare(steady, unsteady).cases[0].verdict, Verdict::undecided);
}

TEST(Compare, CatchesASlowdownOfAnyShareOfTheCases) {
  for (const std::size_t cases : {1U, 2U, 6U, 30U}) {
    for (const std::size_t slow : {std::size_t{1}, (cases + 1) / 2, cases}) {
      SimulatedMachine machine{.cases = cases};
      const detail::Run baseline = machine.run();
      const detail::Run candidate = machine.run(std::vector(slow, 1.3));
      EXPECT_EQ(compare(baseline, candidate).count(Verdict::slower), slow) << "of " << cases;
      EXPECT_FALSE(compare(baseline, candidate, {}, 0.5).fails(false));
      const Comparison backwards =
          compare(candidate, baseline);  // NOLINT(*-suspicious-call-argument)
      EXPECT_EQ(backwards.count(Verdict::faster), slow);
      EXPECT_FALSE(backwards.fails(false));
    }
  }
}

TEST(Compare, SaysSameOnlyWhereTheFiguresAreSteadyEnough) {
  SimulatedMachine steady{.noise = 0.002, .drift = 0.001};
  EXPECT_EQ(compare(steady.run(), steady.run()).count(Verdict::same), 30U);
  SimulatedMachine unsteady{.drift = 0.02};
  const detail::Run run = unsteady.run();
  const Comparison comparison = compare(run, unsteady.run());
  EXPECT_EQ(comparison.count(Verdict::undecided), 30U);
  EXPECT_TRUE(comparison.fails(true));
  EXPECT_FALSE(compare(run, run).fails(true));
}

TEST(Compare, NeedsRepeatsToCallASmallChangeInOneSteadyCase) {
  SimulatedMachine steady{.noise = 0.002, .drift = 0.001};
  EXPECT_EQ(compare(steady.run(), steady.run({1.035})).cases[0].verdict, Verdict::undecided);
  steady.repeats = 3;
  EXPECT_EQ(compare(steady.run(), steady.run({1.035})).cases[0].verdict, Verdict::slower);
}

TEST(Compare, IsNotBlindedByOneSpikeAmongAFewSamples) {
  SimulatedMachine machine{.cases = 1, .samples = 6};
  detail::Run candidate = machine.run({1.3});
  detail::Seconds seconds = candidate.results[0].seconds.value_or(detail::Seconds{});
  seconds.ci_high = *std::ranges::max_element(seconds.samples) *= 5;
  candidate.results[0].seconds = seconds;
  EXPECT_EQ(compare(machine.run(), candidate).cases[0].verdict, Verdict::slower);
}

TEST(Compare, GivesNoVerdictOnTooFewSamplesOrOnATimeSpentWaiting) {
  SimulatedMachine machine{.samples = 2};
  EXPECT_EQ(compare(machine.run(), machine.run({2})).cases[0].doubt, Doubt::few_samples);
  machine.samples = 15;
  detail::Run candidate = machine.run({100, 3});
  note_cpu_wait(candidate.results[0], 0.99);
  note_cpu_wait(candidate.results[1], 0.3);
  const Comparison comparison = compare(machine.run(), candidate);
  EXPECT_EQ(comparison.cases[0].doubt, Doubt::contended);
  EXPECT_EQ(comparison.cases[1].verdict, Verdict::slower);
}

TEST(Compare, ListsWhatOnlyOneRunHasAndFailsOnABrokenCaseButNotOnAPeer) {
  SimulatedMachine machine{.noise = 0.002, .drift = 0.001};
  const detail::Run full = machine.run();
  detail::Run subset = machine.run({2});
  subset.results.resize(10);
  subset.results[0].role = Role::peer;
  reject(subset.results[1], Status::skipped, "too large");
  EXPECT_EQ(compare(full, subset).count(Verdict::missing), 21U);
  EXPECT_FALSE(compare(full, subset).fails(false));
  EXPECT_TRUE(compare(full, subset).fails(true));
  EXPECT_EQ(compare(subset, full).count(Verdict::added), 21U);
  EXPECT_FALSE(compare(subset, full).fails(true));
  reject(subset.results[2], Status::wrong, "element 42");
  EXPECT_TRUE(compare(full, subset).fails(false));
}

TEST(Compare, PairsAnotherDeviceAndNamesWhatDiffers) {
  SimulatedMachine machine{.cases = 2, .noise = 1e-6, .drift = 0};
  detail::Run other = machine.run({0.5, 0.125});
  other.devices[0].id = other.results[0].device = other.results[1].device = "cuda:0";
  other.devices[0].name = "A GPU";
  other.system = {{"host", "another"}};
  const Comparison comparison = compare(machine.run(), other);
  EXPECT_EQ(comparison.count(Verdict::faster), 2U);
  EXPECT_NEAR(comparison.geometric_mean().value_or(0), 4, 1e-3);
  ASSERT_EQ(comparison.differences.size(), 3U);
  EXPECT_EQ(comparison.differences[0].candidate, "another");
  EXPECT_EQ(comparison.differences[2].baseline, "A CPU");
}

TEST(Compare, NamesEachChangeOfVersionOnceWhateverTheOrder) {
  detail::Run baseline = SimulatedMachine{.cases = 3}.run();
  baseline.results[0].implementation_version = baseline.results[1].implementation_version = "1.0";
  baseline.results[2].implementation_version = "on another device 7";
  detail::Run candidate = baseline;
  std::ranges::reverse(candidate.results);
  EXPECT_THAT(compare(baseline, candidate).differences, testing::IsEmpty());

  candidate = baseline;
  candidate.results[0].implementation_version = candidate.results[1].implementation_version = "1.1";
  EXPECT_THAT(compare(baseline, candidate).differences,
              testing::ElementsAre(testing::FieldsAre(
                  "version of " + baseline.results[0].implementation, "1.0", "1.1")));
}

TEST(Compare, UsesTheRateWhereTheWorkWasSizedAnewOrThereIsNoTime) {
  SimulatedMachine machine{.cases = 1};
  detail::Run baseline = machine.run();
  detail::Run candidate = machine.run({2});
  detail::Rate rate = candidate.results[0].rate.value_or(detail::Rate{});
  rate.value *= 2;
  candidate.results[0].rate = rate;
  EXPECT_NEAR(compare(baseline, candidate).geometric_mean().value_or(0), 1, 0.05);

  baseline.results[0].seconds.reset();
  baseline.results[0].rate = {.value = 10, .unit = "W", .better = detail::Better::lower};
  EXPECT_FALSE(compare(baseline, candidate).has_common_case());
  candidate.results[0].rate = {.value = 20, .unit = "W", .better = detail::Better::lower};
  EXPECT_NEAR(compare(baseline, candidate).geometric_mean().value_or(0), 0.5, 1e-9);
}

TEST(Changes, AreFoundWhereTheLevelMovesAndNotAtAStrayOrInNoise) {
  SimulatedMachine machine;
  int exact = 0;
  int false_marks = 0;
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<double> values(40);
    std::ranges::generate(values, [&] { return machine.scatter(0.015); });
    values[5] *= 3;
    false_marks += detail::find_changes(values).empty() ? 0 : 1;
    std::for_each(values.begin() + 15, values.begin() + 25, [](double& value) { value *= 1.1; });
    const auto changes = detail::find_changes(values);
    exact += changes.size() == 2 && changes[0].index == 15 && changes[1].index == 25 ? 1 : 0;
  }
  EXPECT_LE(false_marks, 5);
  EXPECT_GE(exact, 95);
  EXPECT_EQ(detail::find_changes(std::vector{1.0, 1.01, 1.5}).at(0).index, 2U);
  EXPECT_TRUE(detail::find_changes(std::vector{1.0, 1.0, 9.0}, std::vector{0.0, 0.0, 9.0}).empty());
}

TEST(Student, QuantilesMatchTheTables) {
  EXPECT_NEAR(detail::student_quantile(0.025, 1), 12.706, 1e-3);
  EXPECT_NEAR(detail::student_quantile(0.025, 4), 2.776, 1e-3);
  EXPECT_NEAR(detail::student_quantile(0.0005, 9), 4.781, 1e-3);
  EXPECT_NEAR(detail::student_quantile(0.05, 100), 1.660, 1e-3);
}

}  // namespace
}  // namespace peakline::test
