#include "results/statistics.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <numeric>
#include <peakline/benchmark/case.hpp>

#include "results/repeats.hpp"

namespace peakline::test {
namespace {

using detail::estimate_median;
using detail::Result;

std::vector<double> one_to(std::size_t count) {
  std::vector<double> ranks(count);
  std::iota(ranks.rbegin(), ranks.rend(), 1.0);
  return ranks;
}

TEST(Median, HasTheRanksOfTheSignTest) {
  struct Ranks {
    std::size_t count;
    double median, low, high;
  };
  for (const Ranks& ranks :
       {Ranks{1, 1, 1, 1}, Ranks{6, 3.5, 1, 6}, Ranks{9, 5, 2, 8}, Ranks{15, 8, 4, 12},
        Ranks{100, 50.5, 40, 61}, Ranks{10'000, 5000.5, 4902, 5099}}) {
    const auto estimate = estimate_median(one_to(ranks.count));
    EXPECT_EQ(estimate.median, ranks.median);
    EXPECT_EQ(estimate.low, ranks.low);
    EXPECT_EQ(estimate.high, ranks.high);
  }
}

TEST(Median, IntervalCoversASkewedDistribution95TimesIn100) {
  constexpr int trials = 4000;
  std::uint64_t draws = 0;
  int covered = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<double> exponential(15);
    for (double& sample : exponential) {
      sample = -std::log(0x1p-64 * static_cast<double>(random_bits(draws++)));
    }
    const auto estimate = estimate_median(exponential);
    covered +=
        static_cast<int>(estimate.low <= std::numbers::ln2 && std::numbers::ln2 <= estimate.high);
  }
  EXPECT_GE(covered, trials * 95 / 100);
  EXPECT_LE(covered, trials * 98 / 100);
}

Result repeat(double seconds, double work = 1, const std::string& implementation = "ours") {
  Result result;
  result.implementation = implementation;
  result.seconds.emplace().median = seconds;
  result.seconds->ci_low = 0.99 * seconds;
  result.seconds->ci_high = 1.01 * seconds;
  result.rate = {.value = work / seconds, .unit = "items/s"};
  return result;
}

std::vector<Result> merge_repeats(const std::vector<Result>& results) {
  detail::RepeatMerger merger;
  for (const Result& result : results) {
    merger.add(result);
  }
  return merger.merged();
}

TEST(Repeats, TakeTheMiddleRateAndCoverTheSpread) {
  // The last did twice the work in twice the time.
  const auto merged = merge_repeats({repeat(3), repeat(9, 1, "peer"), repeat(1), repeat(4, 2)});
  ASSERT_EQ(merged.size(), 2U);
  const detail::Seconds seconds = merged[0].seconds.value_or(detail::Seconds{});
  EXPECT_EQ(seconds.median, 4);
  EXPECT_DOUBLE_EQ(seconds.ci_low, 1.98);
  EXPECT_DOUBLE_EQ(seconds.ci_high, 6.06);
  EXPECT_EQ(merged[0].repeats.size(), 3U);
  EXPECT_TRUE(merged[1].repeats.empty());
}

TEST(Repeats, AreWrongIfAnyIs) {
  Result wrong = repeat(1);
  reject(wrong, detail::Status::wrong, "once");
  const auto merged = merge_repeats({repeat(1), wrong, repeat(1)});
  ASSERT_EQ(merged.size(), 1U);
  EXPECT_EQ(merged[0].status, detail::Status::wrong);
  EXPECT_FALSE(merged[0].rate);
}

}  // namespace
}  // namespace peakline::test
