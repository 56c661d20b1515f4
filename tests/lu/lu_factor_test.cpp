#include <rapidcheck.h>

#include <cmath>
#include <limits>

#include "lu/on_device.hpp"
#include "runtime/backend.hpp"
#include "support/values.hpp"

namespace peakline::test {
namespace {

using testing::Each;
using testing::ElementsAre;

using Lu = LuOnDevice;
INSTANTIATE_TEST_SUITE_P(On, Lu, every_back_end(), back_end_name);

/// 1 to 6, and one either side of each power of two up to `last`.
std::vector<Matrices> tile_edges(std::size_t last, std::size_t batch) {
  std::vector<Matrices> shapes;
  for (std::size_t n = 1; n <= 6; ++n) {
    shapes.push_back({.n = n, .batch = batch});
  }
  for (std::size_t edge = 8; edge <= last; edge *= 2) {
    for (const std::size_t n : {edge - 1, edge, edge + 1}) {
      shapes.push_back({.n = n, .batch = batch});
    }
  }
  return shapes;
}

/// In f32 a near tie may go either way, so only f64 must have the reference's pivots.
template <class T>
void expect_right_factors(Stream& stream, const Matrices& shape, std::size_t offset = 0) {
  LuTrial<T> trial(shape, offset);
  ASSERT_TRUE(trial.factors_well(stream));
  if (std::is_same_v<T, double> && shape.n * shape.n * shape.n * shape.batch < 20'000'000) {
    EXPECT_TRUE(trial.matches_reference(1e-9));
  }
}

TEST_P(Lu, GivesLapacksAnswersForTwoByTwo) {
  LuTrial<float> trial({.n = 2, .batch = 2});
  trial.original = {0, 2, 1, 3, /* singular: */ 1, 2, 2, 4};
  ASSERT_TRUE(trial.factor(stream()));
  EXPECT_THAT(trial.factors, ElementsAre(2, 0, 3, 1, 2, 0.5, 4, 0));
  EXPECT_THAT(trial.pivots, ElementsAre(2, 2, 2, 2));
  EXPECT_THAT(trial.info, ElementsAre(0, 2));
}

TEST_P(Lu, FactorsOneMatrixAtEveryTileEdge) {
  for_each_shape(tile_edges(512, 1),
                 [&]<class T>(T, Matrices shape) { expect_right_factors<T>(stream(), shape); });
}

TEST_P(Lu, FactorsThreeMatricesAtEveryTileEdge) {
  for_each_shape(tile_edges(is_gpu() ? 512 : 256, 3),
                 [&]<class T>(T, Matrices shape) { expect_right_factors<T>(stream(), shape); });
}

TEST_P(Lu, FactorsManyMatricesAtEveryTileEdge) {
  for_each_shape(tile_edges(is_gpu() ? 256 : 64, 0), [&]<class T>(T, Matrices shape) {
    const std::size_t on_gpu = shape.n <= 33 ? 1501 : 600'000 / (shape.n * shape.n) + 37;
    shape.batch = is_gpu() ? on_gpu : 37;
    expect_right_factors<T>(stream(), shape);
  });
}

TEST_P(Lu, FactorsMoreMatricesThanAGridHasRows) {
  for_each_shape({{.n = 3, .batch = 70'001}},
                 [&]<class T>(T, Matrices shape) { expect_right_factors<T>(stream(), shape); });
}

TEST_P(Lu, FactorsLargeMatricesInATenthOfTheirSize) {
  std::vector<Matrices> shapes{{.n = 1000}};
  if (is_gpu()) {
    shapes.insert(shapes.end(), {{.n = 1000, .batch = 2}, {.n = 2049}, {.n = 4500}});
  }
  for_each_shape(shapes, [&]<class T>(T, Matrices shape) {
    Stream fresh(device());
    expect_right_factors<T>(fresh, shape);
    const std::size_t large = std::max<std::size_t>(shape.n, 2048);
    EXPECT_LE(fresh.impl().scratch_bytes(), large * large * sizeof(T) / 10);
  });
}

TEST_P(Lu, KeepsToItsRowsAtAnyLeadingDimensionAndOffset) {
  for_each_shape(one_shape_a_path(), [&]<class T>(T, Matrices shape) {
    shape.batch = std::min<std::size_t>(shape.batch, 9);
    for (const auto& [gap, offset] : {std::pair{0U, 1U}, {3U, 0U}, {8U, 4U}}) {
      shape.leading = shape.n + gap;
      expect_right_factors<T>(stream(), shape, offset);
    }
  });
}

TEST_P(Lu, GivesATieToTheFirstRow) {
  for_each_shape(one_shape_a_path(), [&]<class T>(T, Matrices shape) {
    // Every fourth column has equal candidates in a few scattered rows. A row has no other entry,
    // so every order of arithmetic is exact.
    LuTrial<T> trial(shape);
    std::ranges::fill(trial.original, T{});
    for (std::size_t row = 0; row < shape.n * shape.batch; ++row) {
      const std::uint64_t bits = random_bits(row);
      const std::size_t column = (bits >> 8U) % ((shape.n + 3) / 4) * 4;
      trial.at(row % shape.n, column, row / shape.n) = bits % 2 == 0 ? 2 : -2;
    }
    ASSERT_TRUE(trial.factor(stream()));
    EXPECT_TRUE(trial.matches_reference(0));
  });
}

TEST_P(Lu, ReportsTheFirstZeroColumnOfOneMatrixAndGoesOn) {
  for_each_shape(one_shape_a_path(), [&]<class T>(T, Matrices shape) {
    const std::size_t singular = shape.batch / 2;
    for (const std::size_t first : {std::size_t{0}, shape.n * 2 / 3, shape.n - 1}) {
      LuTrial<T> trial(shape);
      for (const std::size_t column : {first, shape.n - 1}) {
        std::fill_n(&trial.at(0, column, singular), shape.n, T{});
      }
      ASSERT_TRUE(trial.factors_well(stream()));
      std::vector<std::int32_t> expected(shape.batch);
      expected[singular] = static_cast<std::int32_t>(first + 1);
      EXPECT_EQ(trial.info, expected);
      EXPECT_EQ(trial.pivots[singular * shape.n + first], first + 1);
    }
  });
}

TEST_P(Lu, FindsTheRankOfMatricesOfZerosAndOfOnes) {
  for_each_shape(one_shape_a_path(), [&]<class T>(T, Matrices shape) {
    for (const int entry : {0, 1}) {
      LuTrial<T> trial(shape);
      std::ranges::fill(trial.original, static_cast<T>(entry));
      ASSERT_TRUE(trial.factors_well(stream()));
      EXPECT_THAT(trial.info, Each(entry + 1));
    }
  });
}

TEST_P(Lu, FactorsColumnsOfHugeAndOfSubnormalScale) {
  for_each_shape(one_shape_a_path(), [&]<class T>(T, Matrices shape) {
    // The reciprocals of the subnormal pivots overflow.
    const T tiny = std::numeric_limits<T>::min() / 1024;
    const auto huge = static_cast<T>(sizeof(T) == 8 ? 1e300 : 1e30);
    LuTrial<T> trial(shape);
    for (std::size_t i = 0; i < shape.n; ++i) {
      trial.at(i, 0) *= tiny;
      trial.at(i, 1) *= huge;
      trial.at(i, shape.n / 2) *= tiny;
      trial.at(i, shape.n - 1) *= huge;
    }
    ASSERT_TRUE(trial.factors_well(stream()));
    EXPECT_THAT(trial.info, Each(0));
  });
}

TEST_P(Lu, KeepsNansAndInfinitiesInTheirOwnMatrix) {
  for_each_shape(one_shape_a_path(), [&]<class T>(T, Matrices shape) {
    const std::size_t size = shape.n * shape.n;
    const std::size_t spoiled = shape.batch / 2 * size;
    LuTrial<T> clean(shape);
    ASSERT_TRUE(clean.factor(stream()));
    constexpr T nan = std::numeric_limits<T>::quiet_NaN();
    constexpr T infinity = std::numeric_limits<T>::infinity();
    for (const auto& [value, count] :
         {std::pair{nan, std::size_t{1}}, {nan, size - shape.n - 2}, {infinity, shape.n}}) {
      LuTrial<T> trial(shape);
      std::fill_n(&trial.original[spoiled + shape.n + 2], count, value);
      ASSERT_TRUE(trial.factor(stream()));
      EXPECT_TRUE(std::isnan(trial.factors[spoiled + size - 1]));
      std::copy_n(&clean.factors[spoiled], size, &trial.factors[spoiled]);
      EXPECT_TRUE(same_bits(trial.factors, clean.factors));
    }
  });
}

TEST_P(Lu, FactorsAnyShapeWithTheSameBitsEachTime) {
  const auto property = [&] {
    const auto pick = [](std::size_t first, std::size_t last) {
      return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(first, last));
    };
    const std::size_t n = pick(1, pick(2, 330));
    const Matrices shape{.n = n, .leading = n + pick(0, 5), .batch = pick(1, 2 + 300 / n)};
    LuTrial<float> first(shape, pick(0, 16));
    LuTrial<float> second(shape, pick(0, 16));
    RC_ASSERT(static_cast<bool>(first.factors_well(stream())));
    RC_ASSERT(static_cast<bool>(second.factor(stream())));
    RC_ASSERT(static_cast<bool>(same_bits(first.factors, second.factors)));
  };
  EXPECT_TRUE(rc::check(property));
}

}  // namespace
}  // namespace peakline::test
