#include "kernels/lu/opencl.hpp"
#include "lu/on_device.hpp"

namespace peakline::test {
namespace {

using LuOpenCl = LuOnDevice;
INSTANTIATE_TEST_SUITE_P(On, LuOpenCl, testing::Values("opencl:0"), back_end_name);

TEST_P(LuOpenCl, FactorsWithAGpusKernelsOnAnyDevice) {
  for (const std::size_t n : {7U, 150U}) {
    const Matrices shape{.n = n, .leading = n, .batch = 1 + 200 / n};
    LuTrial<float> trial(shape);
    const auto matrices = on_device(trial.original);
    const Buffer<std::int32_t> pivots(device(), n * shape.batch);
    const Buffer<std::int32_t> info(device(), shape.batch);
    detail::lu_opencl(
        stream(), {detail::ElementType::f32, matrices.bytes(), shape, pivots.bytes(), info.bytes()},
        detail::gpu_lu_shape);
    trial.factors = download(stream(), matrices);
    trial.pivots = download(stream(), pivots);
    trial.info = download(stream(), info);
    EXPECT_TRUE(trial.matches_reference(1e-3)) << "n=" << n;
  }
}

}  // namespace
}  // namespace peakline::test
