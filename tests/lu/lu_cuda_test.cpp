// The designs that only other GPUs or huge matrices would reach, and graphs.

#include <limits>

#include "kernels/lu/cuda.hpp"
#include "lu/on_device.hpp"
#include "support/graph.hpp"

namespace peakline::test {
namespace {

class LuCuda : public LuOnDevice {
 protected:
  /// By a relay; by clusters, in groups and in panels; by the whole GPU; in global memory; and by
  /// several of them in turn.
  template <class Visit>
  void for_each_design(const std::vector<Matrices>& shapes, const Visit& visit) {
    const detail::CudaLuShape designs[] = {
        {},
        {.block_rows = 0,
         .relay_rows = 0,
         .narrow_bytes = 1'000'000,
         .flat_bytes = 0,
         .early_columns = 64},
        {.block_rows = 64, .relay_rows = 0},
        {.block_rows = 0, .cluster_rows = 0, .relay_rows = 0},
        {.block_rows = 0,
         .cluster_rows = 0,
         .grid_rows = 0,
         .relay_rows = 0,
         .flat_bytes = 700'000},
        {.block_rows = 0, .cluster_rows = 500, .relay_rows = 300}};
    for (const detail::CudaLuShape& design : designs) {
      SCOPED_TRACE(fmt::format("design {}", &design - designs));
      for_each_shape(shapes, [&]<class T>(T, Matrices shape) {
        LuTrial<T> trial(shape);
        trial.factor_by = [&](Stream& on, const auto& call) { detail::lu_cuda(on, call, design); };
        visit(trial, shape);
      });
    }
  }
};
INSTANTIATE_TEST_SUITE_P(On, LuCuda, testing::Values("cuda:0"), back_end_name);

TEST_P(LuCuda, FactorsASmallMatrixByEveryDesign) {
  for_each_design({{.n = 45}},
                  [&](auto& trial, Matrices) { EXPECT_TRUE(trial.factors_well(stream())); });
}

TEST_P(LuCuda, FactorsGroupsAndBatchesByEveryDesign) {
  for_each_design({{.n = 70, .batch = 150}, {.n = 801, .leading = 803}, {.n = 1100, .batch = 2}},
                  [&](auto& trial, Matrices) { EXPECT_TRUE(trial.factors_well(stream())); });
}

TEST_P(LuCuda, FactorsInLargeTilesAndTheTallestRelay) {
  for_each_shape({{.n = 2700}}, [&]<class T>(T, Matrices shape) {
    EXPECT_TRUE(LuTrial<T>(shape).factors_well(stream()));
  });
}

TEST_P(LuCuda, SettlesTiesAndZeroColumnsByEveryDesign) {
  for_each_design({{.n = 100}, {.n = 600}}, [&]<class T>(LuTrial<T>& trial, Matrices shape) {
    // One entry a row, so the arithmetic is exact. They differ in the last bit, or not at all.
    std::ranges::fill(trial.original, T{});
    for (std::size_t row = 0; row < shape.n; ++row) {
      trial.at(row, row * 37 % (shape.n / 10) * 10) =
          -1 - (row % 3 == 2 ? std::numeric_limits<T>::epsilon() : 0);
    }
    ASSERT_TRUE(trial.factor(stream()));
    EXPECT_TRUE(trial.matches_reference(2 * std::numeric_limits<T>::epsilon()));
  });
}

TEST_P(LuCuda, ReplaysAGraphOnNewDataByEveryDesign) {
  for_each_design({{.n = 600}}, [&]<class T>(LuTrial<T>& trial, Matrices) {
    trial.factor_by = [queue = trial.factor_by](Stream& on, const detail::LuCall& call) {
      const Graph graph(on.device(), [&](Stream& captured) { queue(captured, call); });
      const Span<T> matrices(call.matrices);
      const std::vector<T> original = download(on, matrices);
      fill_bytes(on, matrices, 0x3C);
      graph.replay(on);
      upload(on, original, matrices);
      graph.replay(on);
      on.synchronize();
    };
    EXPECT_TRUE(trial.factors_well(stream()));
  });
}

}  // namespace
}  // namespace peakline::test
