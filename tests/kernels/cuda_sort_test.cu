// What only CUDA has: graphs, and its own scratch memory.

#include <peakline/cuda/runtime.cuh>

#include "runtime/cuda/stream.hpp"
#include "support/devices.hpp"
#include "support/sort_trials.hpp"

namespace peakline::test {
namespace {

using CudaSort = OnDevice;
INSTANTIATE_TEST_SUITE_P(On, CudaSort, testing::Values("cuda:0"), back_end_name);

/// Captures `queue`, and replays it first on other data: `input` zeroed, and then put back.
template <class Call>
Runner<Call> by_graph(void (*queue)(Stream&, const Call&), detail::Bytes Call::* input,
                      detail::Bytes Call::* also_restored) {
  return [=](Stream& stream, const Call& call) {
    cudaGraph_t graph = nullptr;
    {
      Stream captured(stream.device());
      cu::check(cudaStreamBeginCapture(cu::handle(captured), cudaStreamCaptureModeGlobal), "graph");
      queue(captured, call);
      cu::check(cudaStreamEndCapture(cu::handle(captured), &graph), "graph");
    }
    cudaGraphExec_t replay = nullptr;
    cu::check(cudaGraphInstantiate(&replay, graph), "graph");
    const Span<char> first(call.*input);
    const Span<char> second(call.*also_restored);
    const std::vector<char> first_bytes = download(stream, first);
    const std::vector<char> second_bytes = download(stream, second);
    fill_bytes(stream, first, 0);
    cu::check(cudaGraphLaunch(replay, cu::handle(stream)), "replay");
    upload(stream, first_bytes, first);
    upload(stream, second_bytes, second);
    cu::check(cudaGraphLaunch(replay, cu::handle(stream)), "replay");
    stream.synchronize();
    cudaGraphExecDestroy(replay);
    cudaGraphDestroy(graph);
  };
}

TEST_P(CudaSort, ReplaysAGraphOnNewData) {
  using detail::SortCall, detail::SortPairsCall, detail::TopKCall;
  for (const std::size_t count : {1001U, 60'001U, 2'500'001U}) {
    const SortTrial trial{.count = count, .k = 100};
    EXPECT_TRUE(sort_holds(stream(), trial,
                           by_graph(detail::sort_cuda, &SortCall::input, &SortCall::output)));
    EXPECT_TRUE(sort_pairs_holds(
        stream(), trial,
        by_graph(detail::sort_pairs_cuda, &SortPairsCall::keys, &SortPairsCall::values)));
    EXPECT_TRUE(top_k_holds(stream(), trial,
                            by_graph(detail::top_k_cuda, &TopKCall::input, &TopKCall::indices)));
  }
}

TEST_P(CudaSort, IgnoresWhatItsScratchMemoryHeld) {
  const auto spoil = [&]() -> Stream& {
    const auto scratch = detail::CudaStream::of(stream()).scratch(std::size_t{64} << 20U);
    fill_bytes(stream(), cuda_span(static_cast<char*>(scratch.memory.get()), scratch.bytes), 0xFF);
    return stream();
  };
  for (const std::size_t count : {60'001U, 2'500'001U}) {
    const SortTrial trial{.count = count, .k = 100};
    EXPECT_TRUE(sort_holds(spoil(), trial));
    EXPECT_TRUE(sort_pairs_holds(spoil(), trial));
    EXPECT_TRUE(top_k_holds(spoil(), trial));
  }
}

}  // namespace
}  // namespace peakline::test
