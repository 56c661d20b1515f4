#include "harness/selection.hpp"

#include <rapidcheck.h>

#include "results/record.hpp"
#include "support/devices.hpp"
#include "support/units.hpp"

namespace peakline::test {
namespace {

using testing::ElementsAre;

template <class T>
struct Nothing {
  explicit Nothing(Case& /*setup*/) {}
  [[nodiscard]] Work work() const { return {}; }
  [[nodiscard]] Mismatch check(Stream& /*stream*/) const { return "never run"; }
};

class Selection : public testing::Test {
 protected:
  Selection() {
    using Numbers = Types<std::int32_t, double>;
    const auto nothing = [](auto&, Stream&) {};
    registry.benchmark<Nothing>("heap", Numbers{})
        .axis(Axis::powers_of_two("elements", {4, 6}).defaults(Effort::full, {1, 2, 3}))
        .axis(Axis::floats("violation_at").within(0, 1))
        .axis(Axis::strings("origin"));
    registry.implement<Nothing>({.name = "cub", .role = Role::peer}, Numbers{}, nothing);
    registry.implement<Nothing>({.name = "mine"}, Numbers{}, nothing);
    registry.benchmark<Nothing>("peak.fma", Types<float>{});
    registry.implement<Nothing<float>>({.name = "mine"}, nothing);
  }

  std::vector<std::string> cases(const detail::Selection& selection) {
    std::vector<std::string> texts;
    for (const auto& planned : plan_cases(catalog, choose(catalog, selection), DeviceInfo{})) {
      texts.push_back(detail::to_text(planned.axes));
    }
    return texts;
  }

  /// The values that one `-a` gives its axis.
  std::vector<Value> values(const std::string& argument) {
    return choose(catalog, {{"heap"}, {argument}, {}}).benchmarks[0].values.begin()->second;
  }

  void expect_refused(const detail::Selection& selection, const std::string& cause) {
    expect_error<InvalidArgument>([&] { cases(selection); }, cause);
  }

  detail::Catalog catalog;
  Registry registry{catalog};
};

TEST_F(Selection, SweepsByEffortAndLeavesUnsetAxesOut) {
  EXPECT_THAT(cases({{"heap"}, {}, {}, Effort::quick}), ElementsAre("type=i32 elements=16"));
  EXPECT_THAT(cases({}), ElementsAre("type=i32 elements=16", "type=i32 elements=64", "type=f32"));
  EXPECT_EQ(cases({{"heap"}, {}, {}, Effort::full}).size(), 6U);
  EXPECT_THAT(cases({{"peak.*"}, {}, {}}), ElementsAre("type=f32"));
}

TEST_F(Selection, TakesOnlyTheBriefCasesWhereNoBenchmarkIsNamed) {
  Benchmark(catalog.benchmarks[0]).brief_cases([](const DeviceInfo&, Effort effort) {
    return effort == Effort::quick ? CaseList{} : CaseList{{"i32", 64}};
  });
  EXPECT_THAT(cases({}), ElementsAre("type=i32 elements=64", "type=f32"));
  EXPECT_THAT(cases({{}, {"type=f64"}, {}}), ElementsAre("type=f64 elements=64"));
  EXPECT_THAT(cases({{}, {}, {}, Effort::quick}), ElementsAre("type=f32"));
  EXPECT_EQ(cases({{"heap"}, {}, {}}).size(), 2U);
  EXPECT_EQ(cases({{}, {}, {}, Effort::full}).size(), 7U);
}

TEST_F(Selection, ReadsEverySpellingOfAValue) {
  EXPECT_THAT(values("elements=2^28,80M, 1e3,1.1k,2GiB"),
              ElementsAre(Value(1 << 28), Value(80'000'000), Value(1000), Value(1100),
                          Value(std::int64_t{1} << 31)));
  EXPECT_THAT(values("Elements[pow2]=[16:28:4]"),
              ElementsAre(Value(1 << 16), Value(1 << 20), Value(1 << 24), Value(1 << 28)));
  EXPECT_THAT(values("elements[pow2]=3"), ElementsAre(Value(8)));
  EXPECT_THAT(values("Type=[I32,F64]"), ElementsAre(Value("i32"), Value("f64")));
  EXPECT_THAT(values("ViolationAt=0.5,1"), ElementsAre(Value(0.5), Value(1.0)));
  EXPECT_THAT(values("violation_at=[0.1:0.3:0.1]"),
              ElementsAre(Value(0.1), Value(0.2), Value(0.3)));
  EXPECT_THAT(values("origin=180:250:-27"), ElementsAre(Value("180:250:-27")));
}

TEST_F(Selection, ReadsBackEveryCountThatTheTableShows) {
  EXPECT_TRUE(rc::check([&](std::uint32_t number, std::uint8_t exponent) {
    for (const std::int64_t count : {std::int64_t{number}, std::int64_t{number} * 1'000'000,
                                     std::int64_t{1} << exponent % 63}) {
      RC_ASSERT(std::get<std::int64_t>(values("elements=" + detail::format_count(count))[0]) ==
                count);
    }
  }));
}

TEST_F(Selection, SuggestsTheNearestName) {
  expect_refused({{"haep"}, {}, {}}, "did you mean 'heap'?");
  expect_refused({{"fma"}, {}, {}}, "did you mean 'peak.fma'?");
  expect_refused({{}, {"elemnts=1"}, {}}, "did you mean 'elements'?");
  expect_refused({{"heap"}, {"type=i31"}, {}}, "did you mean 'i32'?");
  expect_refused({{}, {}, {"cbu"}}, "did you mean 'cub'?");
}

TEST_F(Selection, NamesWhatIsWrongWithAValue) {
  for (const auto& [argument, cause] : std::vector<std::pair<std::string, std::string>>{
           {"elements", "write NAME=VALUES"},
           {"elements=", "write NAME=VALUES"},
           {"elements=1.5", "takes whole numbers"},
           {"elements=1,,2", "takes whole numbers"},
           {"elements=1e30", "takes whole numbers"},
           {"elements=-1", "at least 0"},
           {"elements=2^64", "out of range"},
           {"elements=[9:1]", "is no range"},
           {"elements=[1:9:0]", "is no range"},
           {"elements=[1:1e15]", "more than 4096 values"},
           {"elements[pow2]=1.5", "whole exponents"},
           {"violation_at=nan", "takes numbers"},
           {"violation_at=2", "at most 1"}}) {
    expect_refused({{}, {argument}, {}}, cause);
  }
  expect_refused({{}, {"elements=[1:1000]", "violation_at=[0:1:0.001]"}, {}},
                 "more than 100000 cases");
}

TEST_F(Selection, GivesEachBenchmarkTheValuesThatItTakes) {
  const detail::Selection selection{{}, {"type=f32,f64", "elements=5"}, {}};
  EXPECT_THAT(cases(selection), ElementsAre("type=f64 elements=5", "type=f32"));
  EXPECT_EQ(choose(catalog, selection).notices.size(), 2U);
}

TEST_F(Selection, PutsOwnImplementationsFirstAndFiltersByName) {
  EXPECT_EQ(plan_cases(catalog, choose(catalog, {}), DeviceInfo{})[0].implementations[0]->info.name,
            "mine");
  EXPECT_THAT(cases({{}, {"elements=5"}, {"cub"}}), ElementsAre("type=i32 elements=5"));
}

TEST_F(Selection, RefusesWhatIsRegisteredTwice) {
  expect_error<InvalidArgument>([&] { registry.benchmark<Nothing<char>>("heap"); },
                                "already a benchmark");
  expect_error<InvalidArgument>([&] { registry.benchmark<Nothing<float>>("other"); },
                                "problem types of one name");
  expect_error<InvalidArgument>(
      [&] { registry.implement<Nothing<float>>({.name = "mine"}, [](auto&, Stream&) {}); },
      "two cpu implementations");
}

}  // namespace
}  // namespace peakline::test
