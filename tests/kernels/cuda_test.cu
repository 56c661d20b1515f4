// What only CUDA has: the caller's streams and pointers, graphs, and the launch stamps.

#include <peakline/cuda/runtime.cuh>

#include "kernels/reduce/reference.hpp"
#include "kernels/scan/reference.hpp"
#include "runtime/cuda/stream.hpp"
#include "support/devices.hpp"
#include "support/values.hpp"

namespace peakline::test {
namespace {

using detail::reference_reduce;
using detail::reference_scan;

class Cuda : public OnDevice {
 protected:
  /// Scans `buffer` in place and takes the maximum of the sums.
  static void queue_calls(Stream& on, Span<int> buffer, Span<int> maximum) {
    scan(on, buffer, buffer, ScanKind::inclusive);
    reduce(on, buffer, maximum, ReduceOp::max);
  }

  static void expect_results(Stream& on, const std::vector<int>& values, Span<int> buffer,
                             Span<int> maximum) {
    const std::vector<int> sums = reference_scan(values, ScanKind::inclusive);
    EXPECT_TRUE(same_bits(download(on, buffer), sums));
    EXPECT_EQ(download(on, maximum)[0], reference_reduce(sums, ReduceOp::max));
  }

  void expect_right_on(Stream& on, std::size_t count, std::size_t seed) {
    const auto values = exact_values<int>(count, seed);
    const auto buffer = on_device(values);
    const Buffer<int> maximum(device(), 1);
    queue_calls(on, buffer, maximum);
    expect_results(on, values, buffer, maximum);
  }
};
INSTANTIATE_TEST_SUITE_P(On, Cuda, testing::Values("cuda:0"), back_end_name);

TEST_P(Cuda, WorksOnTheCallersStreamsAndPointers) {
  cudaStream_t own = nullptr;
  cu::check(cudaStreamCreate(&own), "stream");
  const auto values = exact_values<int>(1'000'000);
  int* pointer = nullptr;
  cu::check(cudaMalloc(&pointer, (values.size() + 1) * sizeof(int)), "memory");
  for (cudaStream_t native : {own, cudaStream_t{}, cudaStreamPerThread}) {
    Stream borrowed = Stream::borrow(device(), native);
    const Span<int> buffer = cuda_span(pointer, values.size());
    const Span<int> maximum = cuda_span(pointer + values.size(), 1);
    upload(borrowed, values, buffer);
    queue_calls(borrowed, buffer, maximum);
    expect_results(borrowed, values, buffer, maximum);
  }
  cudaFree(pointer);
  cudaStreamDestroy(own);
}

TEST_P(Cuda, ReplaysAGraphOnNewDataAfterItsStreamHasGone) {
  const Buffer<int> buffer(device(), 3'000'001);
  const Buffer<int> maximum(device(), 1);
  cudaGraph_t graph = nullptr;
  {
    Stream captured(device());
    cu::check(cudaStreamBeginCapture(cu::handle(captured), cudaStreamCaptureModeGlobal), "capture");
    queue_calls(captured, buffer, maximum);
    cu::check(cudaStreamEndCapture(cu::handle(captured), &graph), "capture");
  }
  cudaGraphExec_t replay = nullptr;
  cu::check(cudaGraphInstantiate(&replay, graph), "graph");
  for (std::size_t seed = 0; seed < 4; ++seed) {
    const auto values = exact_values<int>(buffer.size(), seed);
    upload(stream(), values, buffer);
    cu::check(cudaGraphLaunch(replay, cu::handle(stream())), "replay");
    expect_results(stream(), values, buffer, maximum);
    expect_right_on(stream(), 200'000, seed);
  }
  cudaGraphExecDestroy(replay);
  cudaGraphDestroy(graph);
}

TEST_P(Cuda, StaysRightWhenTheLaunchCountWraps) {
  const detail::StreamMemory control = detail::CudaStream::of(stream()).control_block(1U << 20U);
  const Span<std::uint64_t> counter =
      cuda_span(static_cast<std::uint64_t*>(control.memory.get()), 1);
  upload(stream(), std::vector{std::uint64_t{0xFFFFFFFDU} << 32U}, counter);
  for (std::size_t seed = 0; seed < 4; ++seed) {
    expect_right_on(stream(), 400'000 * (seed + 1), seed);
  }
  EXPECT_EQ(download(stream(), counter)[0] >> 32U, 5U);
}

TEST_P(Cuda, WipesOldStampsBeforeTheyCanRecur) {
  expect_right_on(stream(), 1'000'000, 0);
  const detail::StreamMemory control = detail::CudaStream::of(stream()).control_block(1);
  const auto words =
      cuda_span(static_cast<std::uint64_t*>(control.memory.get()), control.bytes / 8);
  const auto one = on_device<int>({1});
  for (std::size_t launch = 0; launch < words.size(); ++launch) {
    scan(stream(), one, one, ScanKind::inclusive);
  }
  constexpr std::size_t header_and_first_tile = 32;
  EXPECT_THAT(download(stream(),
                       words.subspan(header_and_first_tile, words.size() - header_and_first_tile)),
              testing::Each(0U));
}

TEST_P(Cuda, ScansInPlaceBesideABusyStream) {
  Stream busy(device());
  const Buffer<float> other(device(), std::size_t{1} << 24U);
  fill_bytes(busy, other, 0);
  const auto values = exact_values<int>(std::size_t{1} << 22U);
  const auto buffer = on_device(values);
  const Buffer<int> maximum(device(), 1);
  for (int launch = 0; launch < 50; ++launch) {
    scan(busy, other, other, ScanKind::exclusive);
  }
  queue_calls(stream(), buffer, maximum);
  expect_results(stream(), values, buffer, maximum);
  busy.synchronize();
}

}  // namespace
}  // namespace peakline::test
