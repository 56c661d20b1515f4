#include "harness/sampling.hpp"

#include <gmock/gmock.h>

namespace peakline::test {
namespace {

using detail::Sample;
using detail::SampleSource;

/// Time passes only while a source's pretended kernel runs.
class Sampling : public testing::Test {
 protected:
  SampleSource source(char name, const std::vector<double>& cycle) {
    return [this, name, cycle, taken = std::size_t{0}]() mutable {
      const double seconds = cycle[taken++ % cycle.size()];
      now += seconds;
      order += name;
      return Sample{.seconds = seconds, .wall_seconds = seconds + 1};
    };
  }

  std::vector<std::vector<Sample>> sample(const std::vector<SampleSource>& sources) {
    return sample_in_turn(sources, rule, [this] { return now; });
  }

  detail::StoppingRule rule = detail::stopping_rule({}, Effort::normal);
  double now = 100;
  std::string order;
};

TEST_F(Sampling, StopsAsSoonAsASteadyKernelHasConverged) {
  const auto summary = summarise(sample({source('a', {1e-3})})[0], rule);
  EXPECT_EQ(summary.stopped, "converged");
  EXPECT_EQ(summary.seconds.samples.size(), rule.samples_to_converge);
  EXPECT_EQ(summary.seconds.median, 1e-3);
  EXPECT_EQ(summary.seconds.wall_median, 1 + 1e-3);
}

TEST_F(Sampling, IsNotMovedByRareOutliers) {
  const auto summary =
      summarise(sample({source('a', {1e-3, 1e-3, 1e-3, 1e-3, 1e-3, 1e-3, 1e-3, 9e-3})})[0], rule);
  EXPECT_EQ(summary.stopped, "converged");
  EXPECT_EQ(summary.seconds.median, 1e-3);
  EXPECT_GT(summary.seconds.mean, 1.5e-3);
}

TEST_F(Sampling, AlternatesUntilTimeIsUpForANoisyPeer) {
  const auto samples = sample({source('a', {0.001}), source('b', {0.004, 0.012})});
  EXPECT_THAT(order, testing::MatchesRegex("(ab)+"));
  EXPECT_NEAR(now - 100, rule.seconds, 0.013);
  EXPECT_EQ(summarise(samples[0], rule).stopped, "converged");
  const auto noisy = summarise(samples[1], rule);
  EXPECT_EQ(noisy.stopped, "time");
  EXPECT_EQ(noisy.seconds.ci_low, 0.004);
  EXPECT_EQ(noisy.seconds.ci_high, 0.012);
}

TEST_F(Sampling, TakesEnoughOfASlowKernelForAnInterval) {
  EXPECT_EQ(sample({source('a', {60})})[0].size(), 6U);
}

TEST_F(Sampling, TakesExactlyWhatWasAskedFor) {
  rule = detail::stopping_rule({.samples = 40}, Effort::normal);
  const auto samples = sample({source('a', {60})})[0];
  EXPECT_EQ(samples.size(), 40U);
  EXPECT_EQ(summarise(samples, rule).stopped, "samples");
}

TEST_F(Sampling, GoesOnWithoutASourceThatFails) {
  int calls = 0;
  const SampleSource failing = [&] {
    ++calls;
    return std::nullopt;
  };
  EXPECT_EQ(sample({failing, source('b', {1e-3})})[1].size(), rule.samples_to_converge);
  EXPECT_EQ(calls, 1);
}

TEST_F(Sampling, MarksThrottledSamplesAndLeavesThemOut) {
  std::vector<Sample> samples(10, {.seconds = 1});
  samples[3] = samples[4] = {.seconds = 5, .throttled = true};
  const auto summary = summarise(samples, rule);
  EXPECT_THAT(summary.seconds.throttled, testing::ElementsAre(3, 4));
  EXPECT_EQ(summary.seconds.samples.size(), 10U);
  EXPECT_EQ(summary.seconds.mean, 1);
  EXPECT_FALSE(summary.is_throttled);
}

TEST_F(Sampling, GivesAMarkedFigureForADeviceThatAlwaysThrottles) {
  const auto summary = summarise(std::vector<Sample>(10, {.seconds = 5, .throttled = true}), rule);
  EXPECT_EQ(summary.seconds.median, 5);
  EXPECT_TRUE(summary.is_throttled);
}

}  // namespace
}  // namespace peakline::test
