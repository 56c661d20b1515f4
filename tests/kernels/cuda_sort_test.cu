// What only CUDA has: graphs, its own scratch memory, and guesses that can be wrong.

#include <cstring>
#include <future>
#include <optional>
#include <peakline/cuda/runtime.cuh>

#include "kernels/sort/cuda/large/draws.hpp"
#include "kernels/sort/cuda/sort.cuh"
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
  const auto plan = detail::selection::plan_sample(length, k, 1);
  ASSERT_NE(plan.capacity, 0U);
  for (const int lead : {1 << 21, -(1 << 21)}) {
    std::vector<int> row(length);
    for (unsigned index = 0; index < length; ++index) {
      row[index] = static_cast<int>(index * 7919 % length);
    }
    for (unsigned draw = 0; draw < plan.draws(); ++draw) {
      for (unsigned in_span = 0; in_span < 4; ++in_span) {
        row[plan.vector_of(draw, length / 4) * 4 + in_span] += lead;
      }
    }
    const Buffer<int> input(device(), length);
    const Buffer<int> values(device(), k);
    const Buffer<std::uint64_t> indices(device(), k);
    upload(stream(), row, input);
    top_k(stream(), input, k, values, indices, {.sorted = true});
    EXPECT_EQ(download(stream(), indices), detail::reference_top_k(row, k, {}));
  }
}

namespace radix = detail::radix;
using detail::ElementType;

/// Large sorts have other ways than digit by digit. These tests take them at a smaller size.
using CudaLargeSort = OnDevice;
INSTANTIATE_TEST_SUITE_P(On, CudaLargeSort, testing::Values("cuda:0"), back_end_name);

constexpr unsigned surveyed_count = 600'011;

enum class Path : std::uint8_t {
  digits,
  frequent_keys,
  buckets,
  few_leftovers,
  many_leftovers,
  overfull
};

void queue_surveyed(Stream& stream, const detail::SortCall& call) {
  detail::visit_key_code(call.type, call.order, [&]<class Key>(detail::KeyCode<Key> code) {
    const radix::Job<Key, radix::NoValue> job{{Span<Key>(call.input).data(), nullptr},
                                              {Span<Key>(call.output).data(), nullptr},
                                              call.count(),
                                              code,
                                              radix::all_places<Key>};
    radix::sort(detail::CudaStream::of(stream), job, {}, radix::Surveying::always);
  });
}

/// For keys and values of 32 bits, the only pairs with another way.
void queue_surveyed_pairs(Stream& stream, const detail::SortPairsCall& call) {
  using Word = std::uint32_t;
  const radix::Arrays<Word, Word> arrays{Span<Word>(call.keys).data(),
                                         Span<Word>(call.values).data()};
  const auto code = call.type == ElementType::i32 ? detail::key_code<int>(call.order)
                                                  : detail::key_code<Word>(call.order);
  radix::sort(detail::CudaStream::of(stream),
              radix::Job<Word, Word>{arrays, arrays, call.count(), code, radix::all_places<Word>},
              {}, radix::Surveying::always);
}

/// Reads the last sort's route, which starts its scratch memory.
template <class Key>
Path path_taken(Stream& stream, std::size_t count) {
  const auto scratch = detail::CudaStream::of(stream).scratch(sizeof(radix::Route<Key>));
  const std::vector<char> bytes = download(
      stream, cuda_span(static_cast<char*>(scratch.memory.get()), sizeof(radix::Route<Key>)));
  radix::Route<Key> route{};
  std::memcpy(&route, bytes.data(), sizeof route);
  if (route.way != radix::Way::buckets) {
    return route.way == radix::Way::digits ? Path::digits : Path::frequent_keys;
  }
  if (route.is_overfull) {
    return Path::overfull;
  }
  if (route.leftover_items == 0) {
    return Path::buckets;
  }
  return route.leftover_items <= count / 2 ? Path::few_leftovers : Path::many_leftovers;
}

void expect_path(const Device& device, std::optional<Path> path, const SortTrial& trial) {
  SCOPED_TRACE(testing::Message() << "seed " << trial.seed);
  Stream stream(device);
  detail::CudaStream& cuda = detail::CudaStream::of(stream);
  const auto scratch = cuda.scratch(trial.count * 9 + (std::size_t{16} << 20U));
  fill_bytes(stream, cuda_span(static_cast<char*>(scratch.memory.get()), scratch.bytes), 0xFF);
  const auto expect_taken = [&] {
    constexpr std::size_t room_for_every_way = 99 << 10U;
    if (path && cuda.traits().shared_bytes >= room_for_every_way) {
      EXPECT_EQ(detail::size_of(trial.type) == 4 ? path_taken<std::uint32_t>(stream, trial.count)
                                                 : path_taken<std::uint64_t>(stream, trial.count),
                path);
    }
  };
  EXPECT_TRUE(sort_holds(stream, trial, queue_surveyed));
  expect_taken();
  if (path != Path::frequent_keys &&
      (trial.type == ElementType::u32 || trial.type == ElementType::i32)) {
    EXPECT_TRUE(sort_pairs_holds(stream, trial, queue_surveyed_pairs));
    expect_taken();
  }
}

/// Sorts keys like `like`'s as each type, side by side, in either order and at various offsets.
void expect_path(const Device& device, std::optional<Path> path, const SortTrial& like,
                 const std::vector<ElementType>& types) {
  std::vector<std::future<void>> running;
  for (const ElementType type : types) {
    const std::size_t seed = like.seed + running.size() + static_cast<std::size_t>(like.pattern);
    SortTrial trial = like;
    trial.type = type;
    trial.order = static_cast<Order>(seed % 2);
    trial.offset = seed % 4;
    trial.other_offset = seed % 7;
    trial.in_place = seed % 3 != 0;
    trial.seed = seed;
    running.push_back(std::async(std::launch::async, [=] { expect_path(device, path, trial); }));
  }
  for (std::future<void>& trial : running) {
    trial.get();
  }
}

std::vector<ElementType> integer_types() {
  return {ElementType::u32, ElementType::i32, ElementType::u64, ElementType::i64};
}

/// Uniform keys, of which `change` alters those that the survey does not see, or those that it
/// does.
SortTrial misleading(bool alters_seen, const std::function<std::uint64_t(std::uint64_t)>& change,
                     unsigned count = surveyed_count) {
  std::vector<bool> is_seen(count);
  for (unsigned draw = 0; draw < 8192; ++draw) {
    is_seen[radix::large::surveyed_position(draw, count)] = true;
  }
  return {.count = count,
          .pattern = KeyPattern::any_bits,
          .alter = [=](std::uint64_t key, std::size_t index) {
            return is_seen[index] == alters_seen ? change(key) : key;
          }};
}

TEST_P(CudaLargeSort, PutsEvenlySpreadIntegersInBuckets) {
  for (const KeyPattern pattern : {KeyPattern::uniform, KeyPattern::sorted, KeyPattern::reversed}) {
    expect_path(device(), Path::buckets, {.count = surveyed_count, .pattern = pattern},
                integer_types());
  }
  // A narrow range, in which most pairs have an equal key.
  expect_path(device(), Path::buckets,
              {.count = surveyed_count,
               .alter = [](std::uint64_t key, std::size_t) { return 12'345 + key % 400'000; }},
              integer_types());
}

TEST_P(CudaLargeSort, CountsFrequentKeys) {
  const std::vector<ElementType> types(key_types.begin(), key_types.end());
  for (const KeyPattern pattern :
       {KeyPattern::few_unique, KeyPattern::extremes, KeyPattern::narrow}) {
    expect_path(device(), Path::frequent_keys, {.count = surveyed_count, .pattern = pattern},
                types);
  }
  expect_path(device(), Path::frequent_keys,
              {.count = surveyed_count, .pattern = KeyPattern::low_entropy},
              {ElementType::u32, ElementType::i32, ElementType::f32});
  // More equal keys than a block's own counts hold.
  expect_path(device(), Path::frequent_keys, {.count = 4'500'001, .pattern = KeyPattern::one_heavy},
              {ElementType::u32, ElementType::i64});
}

TEST_P(CudaLargeSort, LeavesOtherKeysToTheDigits) {
  for (const KeyPattern pattern : {KeyPattern::equal, KeyPattern::normal}) {
    expect_path(device(), Path::digits, {.count = surveyed_count, .pattern = pattern},
                {ElementType::u32, ElementType::i64, ElementType::f32});
  }
  // Even at a large scale, and in clumps at a small one.
  expect_path(device(), Path::digits,
              {.count = surveyed_count,
               .alter = [](std::uint64_t key, std::size_t) { return key & ~0xFFF00U; }},
              {ElementType::u32});
}

TEST_P(CudaLargeSort, RecoversWhenTheSurveyIsMisled) {
  // The masks serve keys of either width.
  constexpr std::uint64_t four_clumps = 0xC000'00FF'C000'00FFU;
  constexpr std::uint64_t many_clumps = 0xFE00'00FF'FE00'00FFU;
  constexpr std::uint64_t one_part = 0x00FF'FFFF'00FF'FFFFU;
  const auto one_in = [](unsigned keys, std::uint64_t mask) {
    return misleading(false, [=](std::uint64_t key) { return key % keys == 0 ? key & mask : key; });
  };
  expect_path(device(), Path::few_leftovers, one_in(499, four_clumps), integer_types());
  expect_path(device(), Path::few_leftovers, one_in(19, four_clumps), integer_types());
  expect_path(device(), Path::many_leftovers, one_in(1, many_clumps), integer_types());
  constexpr unsigned more_than_a_part = 700'001;
  expect_path(device(), Path::overfull,
              misleading(
                  false, [](std::uint64_t key) { return key & one_part; }, more_than_a_part),
              integer_types());
  expect_path(device(), Path::frequent_keys,
              misleading(true, [](std::uint64_t key) { return key % 3; }), integer_types());
  // Keys outside the range that the survey saw.
  expect_path(device(), std::nullopt,
              misleading(true, [](std::uint64_t key) { return key & one_part; }), integer_types());
}

TEST_P(CudaLargeSort, ReplaysAGraphOnNewData) {
  using detail::SortCall, detail::SortPairsCall;
  for (const KeyPattern pattern : {KeyPattern::uniform, KeyPattern::low_entropy}) {
    const SortTrial trial{.count = surveyed_count, .pattern = pattern};
    EXPECT_TRUE(
        sort_holds(stream(), trial, by_graph(queue_surveyed, &SortCall::input, &SortCall::output)));
    EXPECT_TRUE(sort_pairs_holds(
        stream(), trial,
        by_graph(queue_surveyed_pairs, &SortPairsCall::keys, &SortPairsCall::values)));
  }
}

TEST_P(CudaLargeSort, SurveysALargeArrayUnasked) {
  const SortTrial trial{.count = (1U << 23U) + 1, .type = ElementType::u64};
  EXPECT_TRUE(sort_holds(stream(), trial));
  if (detail::CudaStream::of(stream()).traits().architecture >= 80) {
    EXPECT_EQ(path_taken<std::uint64_t>(stream(), trial.count), Path::buckets);
  }
}

}  // namespace
}  // namespace peakline::test
