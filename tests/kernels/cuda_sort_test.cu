// What only CUDA has: graphs, its own scratch memory, and guesses that can be wrong.

#include <peakline/cuda/runtime.cuh>

#include "kernels/top_k/cuda/sample_plan.hpp"
#include "kernels/top_k/reference.hpp"
#include "runtime/cuda/stream.hpp"
#include "support/devices.hpp"
#include "support/graph.hpp"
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
    const Graph graph(stream.device(), [&](Stream& captured) { queue(captured, call); });
    const Span<char> first(call.*input);
    const Span<char> second(call.*also_restored);
    const std::vector<char> first_bytes = download(stream, first);
    const std::vector<char> second_bytes = download(stream, second);
    fill_bytes(stream, first, 0);
    graph.replay(stream);
    upload(stream, first_bytes, first);
    upload(stream, second_bytes, second);
    graph.replay(stream);
    stream.synchronize();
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

TEST_P(CudaSort, SortsEveryDigitWhenTheLeadingOnesLeaveLongRuns) {
  // Runs about the longest that is sorted by itself, and far longer ones in large tiles.
  for (const std::size_t count : {30'001U, 38'001U, 1'300'001U}) {
    for (const bool in_place : {true, false}) {
      const SortTrial trial{.count = count,
                            .type = in_place ? detail::ElementType::u64 : detail::ElementType::f64,
                            .pattern = KeyPattern::clusters,
                            .in_place = in_place};
      EXPECT_TRUE(sort_holds(stream(), trial));
      EXPECT_TRUE(sort_pairs_holds(stream(), trial));
    }
  }
}

TEST_P(CudaSort, KeepsARunThatReachesFromASortedTileIntoAnUnsortedOne) {
  // Runs of about eight equal keys, and now and then a key that is out of order in its run.
  for (const std::size_t count : {524'289U, 4'300'001U}) {
    const auto alter = [=](std::uint64_t key, std::size_t index) {
      return (key % (count / 8) * 0x9E3779B97F4A7C15U) ^ (index % 5000 == 0 ? 1U : 0U);
    };
    for (const bool in_place : {true, false}) {
      const SortTrial trial{
          .count = count, .type = detail::ElementType::u64, .in_place = in_place, .alter = alter};
      EXPECT_TRUE(sort_holds(stream(), trial));
      if (in_place) {
        EXPECT_TRUE(sort_pairs_holds(stream(), trial));
      }
    }
  }
}

TEST_P(CudaSort, FindsTheTopKWhenTheSampleMisleadsEitherWay) {
  constexpr unsigned length = 300'001;
  constexpr unsigned k = 500;
  const auto plan = detail::selection::plan_sample(length, k);
  ASSERT_NE(plan.capacity, 0U);
  for (const int lead : {1 << 21, -(1 << 21)}) {
    std::vector<int> row(length);
    for (unsigned index = 0; index < length; ++index) {
      row[index] = static_cast<int>(index * 7919 % length);
    }
    for (unsigned draw = 0; draw < plan.draws(); ++draw) {
      row[plan.index_of(draw, length)] += lead;
    }
    const Buffer<int> input(device(), length);
    const Buffer<int> values(device(), k);
    const Buffer<std::uint64_t> indices(device(), k);
    upload(stream(), row, input);
    top_k(stream(), input, k, values, indices, {.sorted = true});
    EXPECT_EQ(download(stream(), indices), detail::reference_top_k(row, k, {}));
  }
}

}  // namespace
}  // namespace peakline::test
