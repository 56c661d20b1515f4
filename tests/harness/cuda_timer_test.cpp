// What only CUDA has: a default stream, on which a launch that names no stream lands.

#include <peakline/cuda/runtime.cuh>

#include "harness/timers/timer.hpp"
#include "support/devices.hpp"

namespace peakline::test {
namespace {

using CudaTimer = OnDevice;
INSTANTIATE_TEST_SUITE_P(On, CudaTimer, testing::Values("cuda:0"), back_end_name);

TEST_P(CudaTimer, NoticesWorkOnTheDefaultStreamUnlessTheTimedOneWaitsForIt) {
  const Buffer<char> buffer(device(), std::size_t{256} << 20U);
  const auto timer = detail::make_timer(device());
  const auto on_default_stream = [&](Stream& /*stream*/) {
    cu::check(cudaMemsetAsync(buffer.data(), 1, buffer.size(), nullptr), "filling");
  };
  cudaEvent_t event = nullptr;
  cu::check(cudaEventCreate(&event), "creating an event");
  const auto order = [&](cudaStream_t first, cudaStream_t second) {
    cu::check(cudaEventRecord(event, first), "recording");
    cu::check(cudaStreamWaitEvent(second, event), "waiting");
  };
  const auto forked_and_joined = [&](Stream& on) {
    order(cu::handle(on), nullptr);
    on_default_stream(on);
    order(nullptr, cu::handle(on));
  };

  EXPECT_FALSE(timer->misses_work_of(stream(), [&](Stream& on) { fill_bytes(on, buffer, 1); }));
  EXPECT_FALSE(timer->misses_work_of(stream(), forked_and_joined));
  EXPECT_TRUE(timer->misses_work_of(stream(), on_default_stream));
  cu::check(cudaEventDestroy(event), "destroying an event");
}

}  // namespace
}  // namespace peakline::test
