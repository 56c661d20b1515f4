// What only CUDA's allocators have: graphs, and a driver that says how much memory is in use.

#include <peakline/allocator.hpp>
#include <peakline/cuda/runtime.cuh>

#include "runtime/cuda/stream.hpp"
#include "support/devices.hpp"

namespace peakline::test {
namespace {

class CudaAllocators : public OnDevice {
 protected:
  static constexpr std::size_t gibibyte = std::size_t{1} << 30U;

  /// In GiB. Other tests may share the GPU, so it is compared loosely.
  double memory_in_use() {
    stream().synchronize();
    std::size_t free = 0;
    std::size_t total = 0;
    cu::check(cudaMemGetInfo(&free, &total), "memory");
    return static_cast<double>(total - free) / gibibyte;
  }
};
INSTANTIATE_TEST_SUITE_P(On, CudaAllocators, testing::Values("cuda:0"), back_end_name);

TEST_P(CudaAllocators, ReserveWhatTheDriverSaysAndGiveItBack) {
  const double before = memory_in_use();
  const auto allocator = make_allocator(device());
  allocator->deallocate(stream(), allocator->allocate<char>(stream(), gibibyte / 2));
  const Span<char> block = allocator->allocate<char>(stream(), gibibyte);
  fill_bytes(stream(), block, 1);
  allocator->deallocate(stream(), block);
  EXPECT_EQ(allocator->statistics().reserved_bytes, gibibyte);
  EXPECT_NEAR(memory_in_use() - before, 1, 0.2);
  allocator->trim(stream());
  EXPECT_NEAR(memory_in_use() - before, 0, 0.2);
}

TEST_P(CudaAllocators, GiveOutgrownScratchBackAndSurviveRunningOut) {
  const double before = memory_in_use();
  detail::CudaStream& cuda = detail::CudaStream::of(stream());
  for (const std::size_t bytes : {gibibyte / 2, gibibyte}) {
    EXPECT_EQ(cuda.scratch(bytes).bytes, bytes);
  }
  EXPECT_NEAR(memory_in_use() - before, 1, 0.2);
  const std::size_t all = device().info().memory_bytes - (std::size_t{4} << 20U);
  expect_error<OutOfMemory>([&] { return make_allocator(device())->allocate<char>(stream(), all); },
                            "does not fit");
  EXPECT_THROW(static_cast<void>(cuda.scratch(all)), OutOfMemory);
  const auto values = on_device<int>({3, 1, 4});
  scan(stream(), values, values, ScanKind::inclusive);
  EXPECT_THAT(download(stream(), values), testing::ElementsAre(3, 4, 8));
}

TEST_P(CudaAllocators, StayOutOfGraphs) {
  const auto allocator = make_allocator(device());
  use_allocator(stream(), allocator);
  const auto values = on_device<std::int16_t>({3, 1, 4});  // wider ones would need no scratch
  cu::check(cudaStreamBeginCapture(cu::handle(stream()), cudaStreamCaptureModeGlobal), "capture");
  expect_error<Unsupported>([&] { return allocator->allocate<int>(stream(), 1); }, "captured");
  scan(stream(), values, values, ScanKind::inclusive);
  cudaGraph_t graph = nullptr;
  cu::check(cudaStreamEndCapture(cu::handle(stream()), &graph), "capture");
  cudaGraphDestroy(graph);
  EXPECT_EQ(allocator->statistics().allocations, 0U);
}

}  // namespace
}  // namespace peakline::test
