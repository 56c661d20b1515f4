// What only CUDA has: the caller's streams and pointers, graphs, and the launch stamps.

#include <atomic>
#include <peakline/arg_reduce.hpp>
#include <peakline/compact.hpp>
#include <peakline/cuda/runtime.cuh>
#include <peakline/heap.hpp>
#include <peakline/transform_reduce.hpp>
#include <thread>

#include "kernels/compact/reference.hpp"
#include "kernels/reduce/reference.hpp"
#include "kernels/scan/reference.hpp"
#include "runtime/cuda/stream.hpp"
#include "support/devices.hpp"
#include "support/graph.hpp"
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

  template <class T>
  void expect_first_violations(std::size_t size) {
    const Buffer<T> heap(device(), size + 1);
    const Buffer<std::uint64_t> length(device(), 1);
    const Buffer<std::uint8_t> answer(device(), 1);
    for (std::size_t trial = 0; trial < 42; ++trial) {
      const Span<T> values = heap.subspan(trial % 4 == 3 ? 1 : 0, size);
      const std::size_t anywhere = 1 + (random_bits(trial) % (size - 1) >> trial % 7);
      const std::size_t first = trial < 2 ? size - trial : anywhere;
      fill_bytes(stream(), heap, 0);
      if (first < size) {
        fill_bytes(stream(), values.subspan(first, 1), 1);
        fill_bytes(stream(), values.subspan(first + random_bits(~trial) % (size - first), 1), 1);
      }
      is_heap_until(stream(), values, length);
      is_heap(stream(), values, answer);
      ASSERT_EQ(download(stream(), length)[0], first) << size << " of " << sizeof(T) << " bytes";
      ASSERT_EQ(download(stream(), answer)[0], first == size ? 1 : 0);
    }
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
  const Graph graph(device(), [&](Stream& captured) { queue_calls(captured, buffer, maximum); });
  for (std::size_t seed = 0; seed < 4; ++seed) {
    const auto values = exact_values<int>(buffer.size(), seed);
    upload(stream(), values, buffer);
    graph.replay(stream());
    expect_results(stream(), values, buffer, maximum);
    expect_right_on(stream(), 200'000, seed);
  }
}

TEST_P(Cuda, ReplaysAGraphOfCallsThatFitOneCluster) {
  for (const std::size_t count : {50'001U, 100'001U}) {
    const Buffer<int> buffer(device(), count);
    const Buffer<int> maximum(device(), 1);
    const Graph graph(device(), [&](Stream& captured) { queue_calls(captured, buffer, maximum); });
    for (std::size_t seed = 0; seed < 2; ++seed) {
      const auto values = exact_values<int>(count, seed);
      upload(stream(), values, buffer);
      graph.replay(stream());
      expect_results(stream(), values, buffer, maximum);
    }
  }
}

TEST_P(Cuda, ReplaysACompactionAndAScanInOneGraph) {
  const Buffer<int> input(device(), 2'000'003);
  const Buffer<int> sums(device(), input.size());
  const Buffer<std::uint64_t> count(device(), 1);
  const Graph graph(device(), [&](Stream& captured) {
    fill_bytes(captured, sums, 0);
    compact(captured, input, Compare::greater, 0, sums, count);
    scan(captured, sums, sums, ScanKind::inclusive);
  });
  for (std::size_t seed = 0; seed < 3; ++seed) {
    const auto values = exact_values<int>(input.size(), seed);
    upload(stream(), values, input);
    graph.replay(stream());
    std::vector<int> kept = detail::reference_compact(values, Compare::greater, 0);
    EXPECT_EQ(download(stream(), count)[0], kept.size());
    kept.resize(values.size());
    EXPECT_TRUE(same_bits(download(stream(), sums), reference_scan(kept, ScanKind::inclusive)));
  }
}

TEST_P(Cuda, CallsReturnWhileTheStreamIsHeld) {
  const auto ones = on_device(std::vector<int>(3'000'000, 1));
  const Buffer<int> sums(device(), ones.size());
  const Buffer<int> numbers(device(), 3);
  const Buffer<std::uint64_t> places(device(), 3);
  const auto queue_all = [&](Stream& on) {
    scan(on, ones, sums, ScanKind::inclusive);
    reduce(on, ones, numbers.subspan(0, 1));
    transform_reduce(on, ones, numbers.subspan(1, 1), Transform::square);
    arg_max(on, sums, numbers.subspan(2, 1), places.subspan(0, 1));
    is_heap_until(on, sums, places.subspan(1, 1));
    compact(on, sums, Compare::less, 8, sums, places.subspan(2, 1));
  };
  queue_all(stream());  // loading a kernel may wait for the device
  fill_bytes(stream(), numbers, 0);
  fill_bytes(stream(), places, 0);
  stream().synchronize();

  struct Gate {
    std::atomic<bool> is_open = false;
    std::atomic<bool> expired = false;
  } gate;
  const auto wait_at = [](void* address) {
    Gate& held = *static_cast<Gate*>(address);
    for (int waited = 0; !held.is_open && !held.expired; held.expired = ++waited == 10'000) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  };
  Stream held(device());
  cu::check(cudaLaunchHostFunc(cu::handle(held), wait_at, &gate), "holding the stream");
  queue_all(held);
  EXPECT_FALSE(gate.expired);
  gate.is_open = true;
  EXPECT_THAT(download(held, numbers), testing::Each(3'000'000));
  EXPECT_THAT(download(held, places), testing::ElementsAre(2'999'999, 1, 7));
}

TEST_P(Cuda, CallsIgnoreWhatScratchMemoryHeld) {
  const detail::StreamMemory scratch = detail::CudaStream::of(stream()).scratch(1U << 20U);
  fill_bytes(stream(), cuda_span(static_cast<std::byte*>(scratch.memory.get()), scratch.bytes),
             0xFF);
  expect_right_on(stream(), 1'000'000, 0);
}

TEST_P(Cuda, FindsTheFirstViolationOfALargeHeapInOrderOrBySubtrees) {
  for (const std::size_t bytes : {3'000'017, 40'000'013}) {
    expect_first_violations<std::int8_t>(bytes);
    expect_first_violations<std::uint16_t>(bytes / 2);
    expect_first_violations<std::int32_t>(bytes / 4);
    expect_first_violations<double>(bytes / 8);
  }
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
  const auto one = on_device<std::int16_t>({1});  // wider ones would need no board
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
