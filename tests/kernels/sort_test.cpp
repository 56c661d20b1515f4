#include "kernels/sort/sort.hpp"

#include <bit>
#include <cmath>
#include <cstdlib>
#include <future>
#include <limits>

#include "harness/timers/timer.hpp"
#include "kernels/sort/opencl.hpp"
#include "runtime/cpu/stream.hpp"
#include "runtime/opencl/stream.hpp"
#include "support/devices.hpp"
#include "support/sort_trials.hpp"
#include "support/values.hpp"

namespace peakline::test {
namespace {

using testing::ElementsAre;
using testing::IsNan;

class Sort : public OnDevice {
 protected:
  /// The reference takes its time, so only a GPU, with its many paths, gets the larger size.
  [[nodiscard]] std::size_t by_device(std::size_t on_cpu, std::size_t on_gpu) const {
    return device().info().is_cpu ? on_cpu : on_gpu;
  }

  void expect_both_hold(const SortTrial& trial) {
    EXPECT_TRUE(sort_holds(stream(), trial));
    EXPECT_TRUE(sort_pairs_holds(stream(), trial));
  }

  /// Takes all of a GPU's memory but a few MiB.
  [[nodiscard]] std::vector<Buffer<char>> take_all_memory() const {
    std::vector<Buffer<char>> taken;
    for (std::size_t bytes = device().info().largest_buffer_bytes; bytes >= 2U << 20U;) {
      try {
        taken.emplace_back(device(), bytes);
      } catch (const OutOfMemory&) {
        bytes /= 2;
      }
    }
    return taken;
  }
};
INSTANTIATE_TEST_SUITE_P(On, Sort, every_back_end(), back_end_name);

TEST_P(Sort, PutsNansLastAndNegativeZeroFirst) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const auto keys = on_device<float>({1, -nan, -infinity, nan});
  sort(stream(), keys);
  EXPECT_THAT(download(stream(), keys), ElementsAre(-infinity, 1, IsNan(), IsNan()));
  sort(stream(), keys, Order::descending);
  EXPECT_THAT(download(stream(), keys), ElementsAre(IsNan(), IsNan(), 1, -infinity));
  const auto zeros = on_device<float>({0.0F, -0.0F, 0.0F});
  sort(stream(), zeros, keys.subspan(0, 3));
  EXPECT_TRUE(same_bits(download(stream(), keys.subspan(0, 3)), {-0.0F, 0.0F, 0.0F}));
}

TEST_P(Sort, KeepsPairsWithEitherZeroInTheirOrder) {
  const auto keys = on_device<float>({0.0F, -0.0F, 0.0F, -1});
  const auto values = on_device<int>({0, 1, 2, 3});
  sort_pairs(stream(), keys, values);
  EXPECT_THAT(download(stream(), values), ElementsAre(3, 0, 1, 2));
  EXPECT_TRUE(same_bits(download(stream(), keys), {-1, 0.0F, -0.0F, 0.0F}));
  sort_pairs(stream(), keys, values, Order::descending);
  EXPECT_THAT(download(stream(), values), ElementsAre(0, 1, 2, 3));
}

TEST_P(Sort, MatchesTheReferenceAroundEveryTileSize) {
  for (const std::size_t size : sizes_around_tiles(by_device(1U << 15U, 1U << 17U))) {
    for (const std::size_t type : {2 * (size % 3), 2 * (size % 3) + 1}) {  // one of each width
      SortTrial trial = varied_trial(size, size + type);
      trial.type = key_types.at(type);
      trial.pattern = KeyPattern::any_bits;
      expect_both_hold(trial);
    }
  }
}

TEST_P(Sort, MatchesTheReferenceForEveryPatternTypeAndOrder) {
  for (std::size_t index = 0; index < key_patterns * 12; ++index) {
    SortTrial trial = varied_trial(by_device(3000, 30'000) + 37 * index, index);
    trial.pattern = static_cast<KeyPattern>(index / 12);
    trial.type = key_types.at(index % 6);
    trial.order = static_cast<Order>(index / 6 % 2);
    expect_both_hold(trial);
  }
}

TEST_P(Sort, MatchesTheReferenceOnLargeArraysOfEveryPattern) {
  // The trials take a while, and are independent.
  const std::size_t smallest = by_device(110'001, 270'001);
  const std::size_t count = by_device(2, 6) * key_patterns;
  std::vector<std::future<void>> running;
  running.reserve(key_patterns);
  for (std::size_t pattern = 0; pattern < key_patterns; ++pattern) {
    running.push_back(std::async(
        device().info().is_cpu ? std::launch::deferred : std::launch::async, [=, on = device()] {
          Stream own(on);
          for (std::size_t index = pattern; index < count; index += key_patterns) {
            const std::size_t round = index / key_patterns;
            SortTrial trial = varied_trial((smallest << (round / 2 * 2)) + 1001 * index, index);
            trial.pattern = static_cast<KeyPattern>(pattern);
            trial.type = key_types.at((2 * pattern + round) % 6);
            EXPECT_TRUE(sort_holds(own, trial));
            EXPECT_TRUE(sort_pairs_holds(own, trial));
          }
        }));
  }
  for (std::future<void>& trials : running) {
    trials.get();
  }
}

TEST_P(Sort, MatchesTheReferenceOnSeededRandomTrials) {
  for (std::size_t seed = 1000; seed < 1000 + by_device(48, 108); ++seed) {
    const std::size_t most = std::size_t{4} << (seed % by_device(16, 18));
    expect_both_hold(varied_trial(random_bits(seed) % most, seed));
  }
}

TEST_P(Sort, WorksAtAnyOffsetAndTouchesNothingElse) {
  for (std::size_t offset = 0; offset < 16; ++offset) {
    SortTrial trial = varied_trial(offset % 4 < 2 ? 1001 : 40'001, offset);
    trial.pattern = KeyPattern::any_bits;
    trial.offset = offset;
    trial.other_offset = 15 - offset;
    expect_both_hold(trial);
  }
}

TEST_P(Sort, RefusesRangesThatOverlapOrDifferInSize) {
  const auto keys = on_device<int>({3, 1, 4, 1});
  expect_error<InvalidArgument>([&] { sort(stream(), keys.subspan(0, 3), keys.subspan(1, 3)); },
                                "overlap in part");
  expect_error<InvalidArgument>([&] { sort(stream(), keys.subspan(0, 1), keys.subspan(1, 3)); },
                                "the input has 4 bytes and the output 12");
  expect_error<InvalidArgument>([&] { sort_pairs(stream(), keys, keys); }, "overlap");
  expect_error<InvalidArgument>(
      [&] { sort_pairs(stream(), keys.subspan(0, 1), keys.subspan(1, 3)); }, "1 keys and 3 values");
  EXPECT_THAT(download(stream(), keys), ElementsAre(3, 1, 4, 1));
}

TEST_P(Sort, TakesAtMostATenthMoreScratchThanItsInput) {
  constexpr std::size_t constant = std::size_t{2} << 20U;
  for (const std::size_t count : {std::size_t{1000}, by_device(3'000'001, 50'000'001)}) {
    const Buffer<std::uint32_t> keys(device(), count);
    const Buffer<std::uint64_t> values(device(), count);
    fill_bytes(stream(), keys, 1);
    fill_bytes(stream(), values, 2);
    stream().synchronize();
    Stream fresh(device());
    sort(fresh, keys);
    EXPECT_LE(fresh.impl().scratch_bytes(), keys.size_bytes() * 11 / 10 + constant);
    sort(fresh, values);
    EXPECT_LE(fresh.impl().scratch_bytes(), values.size_bytes() * 11 / 10 + constant);
    sort_pairs(fresh, keys, values);
    EXPECT_LE(fresh.impl().scratch_bytes(),
              (keys.size_bytes() + values.size_bytes()) * 11 / 10 + constant);
    fresh.synchronize();
  }
}

TEST_P(Sort, ChangesNothingAndStaysUsableWhenMemoryRunsOut) {
  const auto original = exact_values<std::uint64_t>(by_device(1000, 1U << 24U));
  const auto keys = on_device(original);
  Span<std::uint64_t> all = keys;
  std::vector<Buffer<char>> taken;
  if (device().info().is_cpu) {
    // The host's memory is not ours to exhaust, so the span claims more than any scratch can match.
    detail::Bytes claimed = keys.bytes();
    claimed.size = std::bit_ceil(device().info().largest_buffer_bytes + 1);
    all = Span<std::uint64_t>(claimed);
  } else {
    taken = take_all_memory();
  }
  const std::size_t half = all.size() / 2;
  expect_error<OutOfMemory>([&] { sort(stream(), all); }, "");
  expect_error<OutOfMemory>(
      [&] { sort_pairs(stream(), all.subspan(0, half), all.subspan(half, half)); }, "");
  taken.clear();
  EXPECT_TRUE(same_bits(download(stream(), keys), original));
  expect_both_hold({.count = 100'000});
}

TEST_P(Sort, IgnoresWhatItsScratchMemoryHeld) {
  constexpr std::size_t bytes = 8U << 20U;
  for (const auto holds : {0, 1}) {
    if (device().backend() == Backend::cpu) {
      std::fill_n(detail::CpuStream::of(stream()).scratch<unsigned char>(bytes), bytes, 0xFF);
    } else if (device().backend() == Backend::opencl) {
      fill_bytes(stream(), detail::OpenClStream::of(stream()).scratch<char>(bytes), 0xFF);
    } else {
      GTEST_SKIP() << "CudaSort covers it";
    }
    const SortTrial trial{.count = 200'001};
    EXPECT_TRUE(holds == 0 ? sort_holds(stream(), trial) : sort_pairs_holds(stream(), trial));
  }
}

TEST_P(Sort, RunsOnTwoStreamsFromTwoThreads) {
  const auto sort_often = [&](std::size_t first_seed) {
    Stream own(device());
    for (std::size_t seed = first_seed; seed < 6; seed += 2) {
      EXPECT_TRUE(sort_holds(own, varied_trial(100'000, seed)));
      EXPECT_TRUE(sort_pairs_holds(own, varied_trial(70'000, seed)));
    }
  };
  auto other = std::async(std::launch::async, sort_often, 1);
  sort_often(0);
  other.get();
}

TEST_P(Sort, CountsPast32BitsOrSaysThatItCannot) {
  constexpr std::size_t count = (std::size_t{1} << 32U) + 5;
  if (std::getenv("PEAKLINE_LARGE_TESTS") == nullptr ||
      count * sizeof(int) > device().info().largest_buffer_bytes) {
    GTEST_SKIP() << "it needs two buffers of 16 GiB, and PEAKLINE_LARGE_TESTS=1";
  }
  const Buffer<int> keys(device(), count);
  fill_bytes(stream(), keys, 0);
  upload(stream(), std::vector{9}, keys.subspan(0, 1));
  upload(stream(), std::vector{7}, keys.subspan(std::size_t{1} << 31U, 1));
  upload(stream(), std::vector{-1}, keys.subspan(count - 1, 1));
  try {
    sort(stream(), keys);
  } catch (const Unsupported& limit) {
    EXPECT_THAT(limit.what(), testing::HasSubstr("2^3"));
    EXPECT_THAT(download(stream(), keys.subspan(0, 2)), ElementsAre(9, 0));
    return;
  }
  EXPECT_THAT(download(stream(), keys.subspan(0, 2)), ElementsAre(-1, 0));
  EXPECT_THAT(download(stream(), keys.subspan(count - 3, 3)), ElementsAre(0, 7, 9));
}

using OpenClSort = Sort;
INSTANTIATE_TEST_SUITE_P(On, OpenClSort, testing::Values("opencl:0"), back_end_name);

TEST_P(OpenClSort, MatchesTheReferenceInTheShapeForOtherDevices) {
  detail::RadixShape shape =
      device().info().is_cpu ? detail::gpu_radix_shape : detail::cpu_radix_shape;
  shape.enough_groups = 3;  // so that a work group takes several tiles
  const auto in_shape = [&](auto run) {
    return [=](Stream& on, const auto& call) { run(on, call, shape); };
  };
  // One program of each kind, since each takes seconds to build.
  const std::size_t tile = detail::gpu_radix_shape.tile_size();
  for (const std::size_t count : {std::size_t{5}, tile - 1, tile, tile + 1, 10 * tile + 9}) {
    SortTrial trial = varied_trial(count, count);
    trial.type = detail::ElementType::f32;
    trial.pattern = count == tile ? KeyPattern::extremes : KeyPattern::any_bits;
    trial.value_size = 8;
    trial.k = count / 3;
    EXPECT_TRUE(sort_pairs_holds(stream(), trial, in_shape(detail::sort_pairs_opencl)));
    EXPECT_TRUE(top_k_holds(stream(), trial, in_shape(detail::top_k_opencl)));
  }
}

using HeldSort = Sort;
INSTANTIATE_TEST_SUITE_P(On, HeldSort, testing::Values("cuda:0", "opencl:0"), back_end_name);

TEST_P(HeldSort, ReturnsAtOnceAndIsRightAfterRelease) {
  const auto original = on_device(exact_values<int>(300'000));
  const Buffer<int> keys(device(), original.size());
  const Buffer<int> values(device(), original.size());
  const Buffer<int> best(device(), 10);
  const Buffer<std::uint64_t> indices(device(), 10);
  const auto calls = [&](Stream& on) {
    sort(on, original, keys, Order::descending);
    copy(on, keys, values);
    sort_pairs(on, keys, values);
    top_k(on, original, 10, best, indices, {.extreme = Extreme::smallest, .sorted = true});
  };
  calls(stream());  // loads the kernels
  const auto timer = detail::make_timer(device());
  bool waited = true;
  for (int tries = 0; waited && tries < 10; ++tries) {  // a busy host also lets a hold expire
    timer->settle(stream());
    waited = timer->time(stream(), calls, detail::Hold::yes).hold_expired;
  }
  EXPECT_FALSE(waited);
  EXPECT_EQ(download(stream(), best), download(stream(), values.subspan(0, 10)));
}

// Its digits depend on the width of the vectors.
TEST(CpuSort, IsRightOnEveryInstructionSet) {
  Stream stream{Device("cpu")};
  for_each_instruction_set([&] {
    for (std::size_t pattern = 0; pattern < key_patterns; ++pattern) {
      SortTrial trial = varied_trial(40'001, pattern);
      trial.pattern = static_cast<KeyPattern>(pattern);
      trial.type = key_types.at(pattern % key_types.size());
      EXPECT_TRUE(sort_holds(stream, trial));
    }
  });
}

// The sample sees few values in each of these, and the late ones may be too many for the tally.
TEST(CpuSort, CountsFewValuesOrGoesOnWithout) {
  Stream stream{Device("cpu")};
  constexpr std::size_t count = 70'001;
  std::size_t seed = 0;
  for (const std::size_t values : {2U, 17U, 60U}) {
    for (const std::size_t late_values : {0U, 40U, 200U}) {
      SortTrial trial = varied_trial(count, ++seed);
      trial.alter = [=](std::uint64_t, std::size_t index) {
        return random_bits(index + late_values >= count ? index : random_bits(index) % values);
      };
      EXPECT_TRUE(sort_holds(stream, trial));
    }
  }
}

TEST(KeyCode, IsOneToOneAndRanksOnlyZerosAndNansAlike) {
  const auto code = detail::key_code<float>(Order::ascending);
  float before = -std::numeric_limits<float>::infinity();
  EXPECT_EQ(code.encode(std::bit_cast<std::uint32_t>(before)), 0U);
  for (std::uint64_t step = 65'521; step >> 32U == 0; step += 65'521) {
    const std::uint32_t bits = code.decode(static_cast<std::uint32_t>(step));
    const auto key = std::bit_cast<float>(bits);
    ASSERT_EQ(code.encode(bits), step);
    ASSERT_TRUE(before < key || std::isnan(key));
    ASSERT_EQ(code.rank(std::bit_cast<std::uint32_t>(before)) < code.rank(bits),
              !std::isnan(before));
    before = key;
  }
  EXPECT_EQ(code.rank(0x80000000U), code.rank(0));
}

TEST(KeyCode, TiesAreAllTheCodesOfOneRank) {
  for (const Order order : {Order::ascending, Order::descending}) {
    for (const auto code : {detail::key_code<float>(order), detail::key_code<int>(order)}) {
      for (const std::uint32_t magnitude : {0U, 1U, 0x7F800000U, 0x7F800001U, 0x7FFFFFFFU}) {
        for (const std::uint32_t key : {magnitude, magnitude | 0x80000000U}) {
          const auto [first, last] = code.ties(key);
          const auto ties = [&](std::uint32_t other) {
            return code.rank(code.decode(other)) == code.rank(key);
          };
          EXPECT_TRUE(first <= code.encode(key) && code.encode(key) <= last) << key;
          EXPECT_TRUE(ties(first) && ties(last) && !ties(first - 1) && !ties(last + 1)) << key;
        }
      }
    }
  }
}

}  // namespace
}  // namespace peakline::test
