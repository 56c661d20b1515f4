#include "harness/tuning/search.hpp"

#include <gmock/gmock.h>

#include <peakline/benchmark/case.hpp>

#include "results/contention.hpp"
#include "support/records.hpp"

namespace peakline::test {
namespace {

using detail::Fields;
using detail::Knob;
using detail::SearchStage;

std::int64_t setting(const Fields& shape, const char* knob) {
  const Value* value = detail::find(shape, knob);
  return value == nullptr ? 0 : std::get<std::int64_t>(*value);
}

/// `seconds(shape, round)` is a median, or 0 for a wrong output. Rounds count from 0.
detail::TunedCase search(const std::vector<Knob>& knobs,
                         const std::function<double(const Fields&, int)>& seconds,
                         double error = 0.001) {
  int round = 0;
  return detail::search_shapes(knobs, [&](const std::vector<Fields>& shapes, SearchStage) {
    std::vector<detail::Result> results;
    for (const Fields& shape : shapes) {
      detail::Result& result = results.emplace_back();
      if (const double median = seconds(shape, round); median == 0) {
        detail::reject(result, detail::Status::wrong, "it differs");
      } else {
        result.seconds.emplace();
        result.seconds->median = median;
        result.seconds->ci_low = median * (1 - error);
        result.seconds->ci_high = median * (1 + error);
      }
    }
    ++round;
    return results;
  });
}

std::vector<Knob> one_knob() { return {{"a", {1, 2}}}; }

TEST(ShapeSearch, FindsAPairOfKnobsThatHelpOnlyTogether) {
  const auto tuned = search({{"b", {1, 2}}, {"a", {1, 2}}}, [](const Fields& shape, int) {
    return setting(shape, "a") == 2 && setting(shape, "b") == 1 ? 0.5 : 1.0;
  });
  EXPECT_EQ(detail::shape_label(tuned.shape), "a=2 b=1");
  EXPECT_EQ(tuned.shapes_tried, 9U);
}

TEST(ShapeSearch, TakesALargeSpaceOneKnobAtATime) {
  const std::vector<Value> values{1, 2, 3, 4, 5, 6, 7};
  const auto tuned =
      search({{"a", values}, {"b", values}, {"c", values}}, [](const Fields& shape, int) {
        return static_cast<double>(1 + std::abs(setting(shape, "a") - setting(shape, "c")) +
                                   2 * std::abs(setting(shape, "c") - 5) + setting(shape, "b"));
      });
  EXPECT_EQ(detail::shape_label(tuned.shape), "a=5 c=5");
  EXPECT_LT(tuned.shapes_tried, 64U);
}

TEST(ShapeSearch, ReportsTheFreshSamplesAndNotTheLuckyOnes) {
  const auto tuned = search(one_knob(), [](const Fields& shape, int round) {
    const double winner = round == 0 ? 0.1 : 0.9;
    return setting(shape, "a") == 1 ? winner : 1.0;
  });
  EXPECT_EQ(detail::shape_label(tuned.shape), "a=1");
  EXPECT_EQ(tuned.best.seconds.value_or(detail::Seconds{}).median, 0.9);
}

TEST(ShapeSearch, KeepsTheBuiltInShapeUnlessItIsBeatenInEveryRound) {
  for (const int level_round : {1, 2}) {
    const auto tuned = search(one_knob(), [&](const Fields& shape, int round) {
      return shape.empty() || round == level_round ? 1.0 : 0.5;
    });
    EXPECT_THAT(tuned.shape, testing::IsEmpty());
    EXPECT_EQ(tuned.best.implementation, "built-in");
  }
}

TEST(ShapeSearch, KeepsTheBuiltInShapeAgainstASmallOrUnsureGain) {
  const auto gain_of = [](double gain) {
    return [=](const Fields& shape, int) { return shape.empty() ? 1.0 : 1 - gain; };
  };
  EXPECT_THAT(search(one_knob(), gain_of(0.01)).shape, testing::IsEmpty());
  EXPECT_THAT(search(one_knob(), gain_of(0.1), 0.06).shape, testing::IsEmpty());
  EXPECT_THAT(search(one_knob(), gain_of(0.1), 0.04).shape, testing::SizeIs(1));
}

TEST(ShapeSearch, NeverKeepsAShapeThatWasOnceWrong) {
  for (const int wrong_round : {0, 1, 2}) {
    const auto tuned = search({{"a", {1}}}, [&](const Fields& shape, int round) {
      const double other = round == wrong_round ? 0 : 0.5;
      return shape.empty() ? 1.0 : other;
    });
    EXPECT_THAT(tuned.shape, testing::IsEmpty());
    ASSERT_EQ(tuned.rejected.size(), 1U);
    EXPECT_EQ(tuned.rejected[0].implementation, "a=1");
  }
}

TEST(ShapeSearch, ReplacesABuiltInShapeThatDoesNotWork) {
  const auto tuned = search(one_knob(), [](const Fields& shape, int) {
    return static_cast<double>(setting(shape, "a"));
  });
  EXPECT_EQ(detail::shape_label(tuned.shape), "a=1");
  EXPECT_EQ(tuned.built_in.status, detail::Status::wrong);
}

TEST(ShapeSearch, SettlesNothingOnBusyCpus) {
  const auto tuned =
      detail::search_shapes(one_knob(), [](const std::vector<Fields>& shapes, SearchStage) {
        std::vector<detail::Result> results;
        for (const Fields& shape : shapes) {
          results.push_back(scan_result("", Role::own, shape.empty() ? 8e-3 : 2e-4));
          detail::note_cpu_wait(results.back(), shape.empty() ? 0.9 : 0);
        }
        return results;
      });
  EXPECT_THAT(tuned.shape, testing::IsEmpty());
  EXPECT_FALSE(tuned.is_settled());
}

TEST(ShapeSearch, SeldomMistakesNoiseForAGain) {
  std::uint64_t draws = 0;
  const auto noise = [&](const Fields&, int) {  // within 3% of the truth, as each interval says
    return 0.97 + 0.06 * static_cast<double>(random_bits(draws++) % 1000) / 1000;
  };
  int fooled = 0;
  for (int trial = 0; trial < 200; ++trial) {
    fooled += search({{"a", {1, 2, 3, 4, 5, 6, 7}}}, noise, 0.02).shape.empty() ? 0 : 1;
  }
  EXPECT_LE(fooled, 2);
}

}  // namespace
}  // namespace peakline::test
