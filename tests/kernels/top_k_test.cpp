#include "kernels/top_k/top_k.hpp"

#include <cstdlib>
#include <future>
#include <limits>

#include "kernels/top_k/cuda/sample_plan.hpp"
#include "runtime/cpu/stream.hpp"
#include "runtime/opencl/stream.hpp"
#include "support/devices.hpp"
#include "support/sort_trials.hpp"
#include "support/values.hpp"

namespace peakline::test {
namespace {

using testing::ElementsAre;

SortTrial top_k_trial(std::size_t rows, std::size_t length, std::size_t k, std::size_t seed) {
  SortTrial trial = varied_trial(length, seed);
  trial.rows = rows;
  trial.k = k;
  return trial;
}

class TopK : public OnDevice {
 protected:
  template <class T>
  std::vector<std::uint64_t> best_indices(const std::vector<T>& input, std::size_t k,
                                          const TopKOptions& options) {
    const Buffer<T> values(device(), options.rows * k);
    const Buffer<std::uint64_t> indices(device(), options.rows * k);
    const Buffer<T> elements = on_device(input);
    top_k(stream(), elements, k, values, indices, options);
    return download(stream(), indices);
  }

  [[nodiscard]] bool on_gpu() const { return !device().info().is_cpu; }
};
INSTANTIATE_TEST_SUITE_P(On, TopK, every_back_end(), back_end_name);

TEST(TopKSample, HasADistinctVectorForEachDrawAndWholeWarpsOfLots) {
  using namespace detail::selection;
  for (unsigned seed = 0; seed < 20'000; ++seed) {
    const auto of_any_magnitude = [&](std::size_t draw) {
      const std::uint64_t bits = random_bits(2 * std::size_t{seed} + draw);
      return static_cast<unsigned>(bits >> 32U >> bits % 32);
    };
    const unsigned length = std::max(of_any_magnitude(0), shortest_sampled_row);
    const unsigned k = 1 + of_any_magnitude(1) % length;
    const SamplePlan plan = plan_sample(length, k, 1 + seed % 5, 1U << seed % 4);
    if (plan.capacity != 0) {
      const unsigned vectors = (length - 3) / 4;
      ASSERT_LT(plan.vector_of(0, vectors), plan.vector_of(1, vectors)) << length << ' ' << k;
      ASSERT_LT(plan.vector_of(plan.draws() - 1, vectors), vectors) << length << ' ' << k;
      ASSERT_TRUE(plan.lots >= 32 && plan.rank <= plan.lots && plan.lots <= plan.draws() &&
                  plan.draws() <= vectors && plan.capacity >= k)
          << length << ' ' << k;
    }
  }
}

TEST_P(TopK, GivesATieToTheLowestIndex) {
  const std::vector input{5, 7, 5, 5, 1};
  EXPECT_THAT(best_indices(input, 2, {.sorted = true}), ElementsAre(1, 0));
  EXPECT_THAT(best_indices(input, 2, {}), testing::UnorderedElementsAre(0, 1));
  EXPECT_THAT(best_indices(input, 3, {.extreme = Extreme::smallest, .sorted = true}),
              ElementsAre(4, 0, 2));
  EXPECT_THAT(best_indices<int>({1, 2, 2, 9, 3, 9}, 1, {.rows = 2}), ElementsAre(1, 0));
}

TEST_P(TopK, TakesNansAsLargestAndBothZerosAsEqual) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  const std::vector input{-0.0F, -nan, 0.0F, std::numeric_limits<float>::infinity(), nan, -0.0F};
  EXPECT_THAT(best_indices(input, 5, {.sorted = true}), ElementsAre(1, 4, 3, 0, 2));
  EXPECT_THAT(best_indices(input, 5, {.extreme = Extreme::smallest, .sorted = true}),
              ElementsAre(0, 2, 5, 3, 1));
}

TEST_P(TopK, DoesNothingForNoElementsOrNoRows) {
  EXPECT_TRUE(top_k_holds(stream(), {.count = 5, .k = 0}));
  EXPECT_TRUE(top_k_holds(stream(), {.count = 0, .k = 0, .rows = 3}));
  EXPECT_TRUE(top_k_holds(stream(), {.count = 5, .k = 2, .rows = 0}));
}

TEST_P(TopK, RefusesSizesThatDoNotFitAndRangesThatOverlap) {
  const auto input = on_device<std::uint64_t>({5, 7, 5, 5, 1});
  const auto outputs = on_device(std::vector<std::uint64_t>(12, 9));
  const auto refuses = [&](std::size_t k, Span<std::uint64_t> values, Span<std::uint64_t> indices,
                           std::size_t rows, const char* cause) {
    expect_error<InvalidArgument>(
        [&] { top_k(stream(), input, k, values, indices, {.rows = rows}); }, cause);
  };
  const auto first = outputs.subspan(0, 2);
  const auto second = outputs.subspan(2, 2);
  refuses(6, outputs.subspan(0, 6), outputs.subspan(6, 6), 1, "k is 6, but a row has only 5");
  refuses(1, first, second, 2, "5 elements do not make 2 rows");
  refuses(2, first, second, 0, "5 elements do not make 0 rows");
  refuses(3, first, second, 1, "`values` has 2 elements, but rows * k is 3");
  refuses(2, first, outputs.subspan(2, 3), 1, "`indices` has 3 elements");
  refuses(2, input.subspan(0, 2), second, 1, "overlap");
  refuses(2, first, input.subspan(3, 2), 1, "overlap");
  refuses(2, first, outputs.subspan(1, 2), 1, "overlap");
  EXPECT_THAT(download(stream(), outputs), testing::Each(9U));
}

TEST_P(TopK, MatchesTheReferenceAroundEveryTileSize) {
  for (const std::size_t size : sizes_around_tiles(on_gpu() ? 1U << 17U : 1U << 14U)) {
    EXPECT_TRUE(top_k_holds(stream(), top_k_trial(1 + size % 2, size, (size + 9) / 10, size)));
    EXPECT_TRUE(top_k_holds(stream(), top_k_trial(1, size + size % 3 * 5000, size, size + 1)));
  }
}

TEST_P(TopK, MatchesTheReferenceForEveryPatternTypeAndOrder) {
  for (std::size_t index = 0; index < key_patterns * 12; ++index) {
    SortTrial trial = top_k_trial(1 + index % 5 / 3, 3000 + 37 * index, 1 + index * 7 % 300, index);
    trial.pattern = static_cast<KeyPattern>(index / 12);
    trial.type = key_types.at(index % 6);
    trial.order = static_cast<Order>(index / 6 % 2);
    EXPECT_TRUE(top_k_holds(stream(), trial));
  }
}

TEST_P(TopK, MatchesTheReferenceOnLongRowsAndManyRowsOfEveryPattern) {
  struct Size {
    std::size_t rows, length, k;
  };
  std::vector<Size> sizes{{1, 100'003, 1024}, {2, 20'001, 12'000}, {4100, 7, 5}};
  if (on_gpu()) {
    sizes.insert(sizes.end(), {{1, 3'000'037, 1024},
                               {2, 4'200'007, 100},
                               {1, 1U << 20U, 1},
                               {1, 1'200'003, 400'001},
                               {3, 600'001, 5000},
                               {150, 1U << 14U, 50},
                               {20, 1U << 17U, 50},
                               {300, 5003, 5003},
                               {70'000, 9, 3}});
  }
  const auto try_pattern = [&](std::size_t pattern) {
    Stream own(device());
    for (std::size_t index = 0; index < sizes.size(); ++index) {
      const auto [rows, length, k] = sizes[index];
      SortTrial trial = top_k_trial(rows, length, k, index * key_patterns + pattern);
      trial.pattern = static_cast<KeyPattern>(pattern);
      EXPECT_TRUE(top_k_holds(own, trial));
    }
  };
  std::vector<std::future<void>> running;
  running.reserve(key_patterns);
  for (std::size_t pattern = 0; pattern < key_patterns; ++pattern) {
    // Everywhere, at least two host threads with a stream each.
    const bool beside = on_gpu() || pattern == 0;
    running.push_back(
        std::async(beside ? std::launch::async : std::launch::deferred, try_pattern, pattern));
  }
  while (!running.empty()) {
    running.back().get();
    running.pop_back();
  }
}

TEST_P(TopK, MatchesTheReferenceOnAFewOfShortRows) {
  std::size_t seed = 0;
  for (const std::size_t length : {32U, 33U, 65U, 256U, 257U, 1000U, 1024U}) {
    for (const std::size_t k : {1U, 8U, 32U}) {
      for (const KeyPattern pattern : {KeyPattern::extremes, KeyPattern::any_bits}) {
        SortTrial trial = top_k_trial(5, length, k, ++seed);
        trial.pattern = pattern;
        EXPECT_TRUE(top_k_holds(stream(), trial));
      }
    }
  }
}

TEST_P(TopK, MatchesTheReferenceOnSeededRandomTrials) {
  for (std::size_t seed = 1000; seed < (on_gpu() ? 1200U : 1100U); ++seed) {
    const auto up_to = [&](std::size_t most, std::size_t draw) {  // of any magnitude
      const std::uint64_t bits = random_bits(4 * seed + draw);
      return 1 + (bits >> 8U) % std::max<std::size_t>(most >> (bits % 4 * 3), 1);
    };
    const std::size_t elements = std::size_t{8} << (seed % (on_gpu() ? 17 : 15));
    const std::size_t length = up_to(elements, 0);
    const std::size_t rows = up_to(elements / length, 1);
    EXPECT_TRUE(top_k_holds(stream(), top_k_trial(rows, length, up_to(length, 2), seed)));
  }
}

TEST_P(TopK, WorksAtAnyOffsetWhateverItsScratchMemoryHeld) {
  constexpr std::size_t bytes = 1U << 20U;
  for (std::size_t offset = 0; offset < 16; ++offset) {
    if (device().backend() == Backend::cpu) {
      std::fill_n(detail::CpuStream::of(stream()).scratch<unsigned char>(bytes), bytes, 0xFF);
    } else if (device().backend() == Backend::opencl) {
      fill_bytes(stream(), detail::OpenClStream::of(stream()).scratch<char>(bytes), 0xFF);
    }
    SortTrial trial = top_k_trial(1 + offset % 3, 20'001, 99, offset);
    trial.offset = offset;
    trial.other_offset = 15 - offset;
    EXPECT_TRUE(top_k_holds(stream(), trial));
  }
}

TEST_P(TopK, CountsPast32BitsOrSaysThatItCannot) {
  constexpr std::size_t count = (std::size_t{1} << 32U) + 5;
  if (std::getenv("PEAKLINE_LARGE_TESTS") == nullptr ||
      count * sizeof(int) > device().info().largest_buffer_bytes) {
    GTEST_SKIP() << "it needs a buffer of 16 GiB, and PEAKLINE_LARGE_TESTS=1";
  }
  const Buffer<int> input(device(), count);
  fill_bytes(stream(), input, 0);
  upload(stream(), std::vector{7}, input.subspan(std::size_t{1} << 31U, 1));
  upload(stream(), std::vector{9}, input.subspan(count - 1, 1));
  const Buffer<int> values(device(), 3);
  const Buffer<std::uint64_t> indices(device(), 3);
  try {
    top_k(stream(), input, 3, values, indices, {.sorted = true});
  } catch (const Unsupported& limit) {
    EXPECT_THAT(limit.what(), testing::HasSubstr("2^3"));
    return;
  }
  EXPECT_THAT(download(stream(), indices), ElementsAre(count - 1, std::size_t{1} << 31U, 0));
}

}  // namespace
}  // namespace peakline::test
