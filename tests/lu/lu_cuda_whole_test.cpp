// The kernels that factor a whole matrix in one warp or block.

#include <cmath>
#include <limits>

#include "lu/on_device.hpp"
#include "support/graph.hpp"

namespace peakline::test {
namespace {

using LuCudaWhole = LuOnDevice;
INSTANTIATE_TEST_SUITE_P(On, LuCudaWhole, testing::Values("cuda:0"), back_end_name);

template <class T>
void expect_reference_factors(Stream& stream, LuTrial<T>& trial) {
  ASSERT_TRUE(trial.factors_well(stream));
  if constexpr (std::is_same_v<T, double>) {  // in f32 a near tie may go either way
    EXPECT_TRUE(trial.matches_reference(1e-9));
  }
}

TEST_P(LuCudaWhole, FactorsEverySize) {
  std::vector<Matrices> shapes;
  for (std::size_t n = 17; n <= 128; ++n) {
    shapes.push_back({.n = n, .leading = n + n % 3, .batch = n <= 32 ? 5U : 2U});
  }
  for_each_shape(shapes, [&]<class T>(T, Matrices shape) {
    LuTrial<T> trial(shape, shape.n % 5);
    expect_reference_factors(stream(), trial);
  });
}

TEST_P(LuCudaWhole, GoesOnAfterAZeroOrATinyPivotInAnyColumn) {
  for_each_shape({{.n = 30, .batch = 30}, {.n = 75, .batch = 75}}, [&]<class T>(T, Matrices shape) {
    for (const T scale : {T{}, std::numeric_limits<T>::min() * 4}) {
      LuTrial<T> trial(shape);
      for (std::size_t matrix = 0; matrix < shape.batch; ++matrix) {
        for (std::size_t row = 0; row < shape.n; ++row) {
          trial.at(row, matrix, matrix) *= scale;
        }
      }
      expect_reference_factors(stream(), trial);
    }
  });
}

TEST_P(LuCudaWhole, LetsTheLastBitChooseThePivot) {
  for_each_shape({{.n = 32, .batch = 8}, {.n = 127, .batch = 4}}, [&]<class T>(T, Matrices shape) {
    // One entry a row, so the arithmetic is exact.
    LuTrial<T> trial(shape);
    std::ranges::fill(trial.original, T{});
    for (std::size_t matrix = 0; matrix < shape.batch; ++matrix) {
      for (std::size_t row = 0; row < shape.n; ++row) {
        trial.at(row, row * 37 % (shape.n / 8) * 8 + matrix, matrix) =
            -1 - (row % 3 == 2 ? std::numeric_limits<T>::epsilon() : 0);
      }
    }
    ASSERT_TRUE(trial.factor(stream()));
    EXPECT_TRUE(trial.matches_reference(2 * std::numeric_limits<T>::epsilon()));
  });
}

TEST_P(LuCudaWhole, KeepsTheResidualSmallWhereLIsIllConditioned) {
  for_each_shape({{.n = 32}, {.n = 128}}, [&]<class T>(T, Matrices shape) {
    // Multipliers near -1 give each block of 8 on L's diagonal about the largest inverse there is.
    LuTrial<T> upper(shape);
    LuTrial<T> trial(shape);
    for (std::size_t column = 0; column < shape.n; ++column) {
      upper.at(column, column) = 1;
      for (std::size_t row = 0; row < shape.n; ++row) {
        T sum = row <= column ? upper.at(row, column) : 0;
        for (std::size_t k = row / 8 * 8; k < std::min(row, column + 1); ++k) {
          sum -= static_cast<T>(0.97) * upper.at(k, column);
        }
        trial.at(row, column) = sum;
      }
    }
    EXPECT_TRUE(trial.factors_well(stream()));
  });
}

TEST_P(LuCudaWhole, RunsInAGraph) {
  for_each_shape({{.n = 32, .batch = 9}, {.n = 128, .batch = 2}}, [&]<class T>(T, Matrices shape) {
    LuTrial<T> trial(shape);
    trial.factor_by = [](Stream& on, const detail::LuCall& call) {
      const Graph graph(on.device(), [&](Stream& captured) { detail::lu_cuda(captured, call); });
      graph.replay(on);
      on.synchronize();
    };
    expect_reference_factors(stream(), trial);
  });
}

}  // namespace
}  // namespace peakline::test
