#include <cmath>
#include <limits>

#include "lu/on_device.hpp"

namespace peakline::test {
namespace {

using LuSolve = LuOnDevice;
INSTANTIATE_TEST_SUITE_P(On, LuSolve, every_back_end(), back_end_name);

template <class T>
void expect_right_solutions(Stream& stream, const Matrices& shape, std::size_t offset,
                            const std::vector<RightSides>& all_sides) {
  LuTrial<T> trial(shape, offset);
  ASSERT_TRUE(trial.factor(stream));
  for (const RightSides& sides : all_sides) {
    SCOPED_TRACE(fmt::format("{} right sides", sides.count));
    ASSERT_TRUE(trial.solve(stream, sides));
    for (std::size_t matrix = 0; matrix < shape.batch; ++matrix) {
      ASSERT_TRUE(trial.solved_well(matrix));
    }
  }
}

TEST_P(LuSolve, SolvesForOneAndForSeveralRightSides) {
  std::vector<Matrices> shapes = one_shape_a_path();
  for (const std::size_t n : {1U, 2U, 17U, 31U, 33U, 47U, 48U, 63U, 65U, 127U, 129U, 257U}) {
    shapes.push_back({.n = n, .leading = n + 1, .batch = 2});
  }
  for_each_shape(shapes, [&]<class T>(T, Matrices shape) {
    expect_right_solutions<T>(stream(), shape, shape.n % 3,
                              {{.count = 1}, {.count = 5, .leading = shape.n + 3}});
  });
}

TEST_P(LuSolve, SolvesForManyRightSides) {
  std::vector<Matrices> shapes{{.n = 7, .batch = 3}, {.n = 70, .batch = 3}, {.n = 260}};
  if (is_gpu()) {
    shapes.push_back({.n = 1000});
  }
  for_each_shape(shapes, [&]<class T>(T, Matrices shape) {
    expect_right_solutions<T>(stream(), shape, 0,
                              {{.count = 32}, {.count = 201, .leading = shape.n + 1}});
  });
}

TEST_P(LuSolve, SolvesALargeMatrixAndALongBatch) {
  for_each_shape({{.n = is_gpu() ? 4500U : 700U}, {.n = 2, .batch = 70'001}},
                 [&]<class T>(T, Matrices shape) {
                   expect_right_solutions<T>(stream(), shape, 0, {{.count = 2}});
                 });
}

TEST_P(LuSolve, SpoilsOnlyTheSolutionsOfASingularMatrix) {
  for_each_shape({{.n = 6, .batch = 3}, {.n = 150, .batch = 3}}, [&]<class T>(T, Matrices shape) {
    LuTrial<T> trial(shape);
    std::fill_n(&trial.at(0, 4, 1), shape.n, T{});
    ASSERT_TRUE(trial.factor(stream()));
    ASSERT_TRUE(trial.solve(stream(), {}));
    EXPECT_TRUE(trial.solved_well(0));
    EXPECT_FALSE(std::isfinite(trial.solutions[shape.n + 4]));
    EXPECT_TRUE(trial.solved_well(2));
  });
}

TEST_P(LuSolve, TakesAnyPivotsAndSwapsNothingForThoseOutOfRange) {
  for_each_shape({{.n = 9, .batch = 3}, {.n = 150}}, [&]<class T>(T, Matrices shape) {
    LuTrial<T> trial(shape);
    ASSERT_TRUE(trial.factor(stream()));
    using Limits = std::numeric_limits<std::int32_t>;
    const auto past_the_end = static_cast<std::int32_t>(shape.n + 1);
    std::ranges::copy(std::array{0, -1, past_the_end, Limits::max(), Limits::min(), 2},
                      trial.pivots.begin() + 1);
    ASSERT_TRUE(trial.solve(stream(), {.count = 2}));
    EXPECT_TRUE(trial.solved_as_reference(1e5 * std::numeric_limits<T>::epsilon()));
  });
}

}  // namespace
}  // namespace peakline::test
