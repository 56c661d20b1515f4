// The sort in one launch: both of its shapes, both of its rounds, and inputs made to mislead it.

#include <algorithm>
#include <bit>
#include <peakline/sort.hpp>

#include "kernels/sort/cuda/sample_sort/draws.hpp"
#include "support/devices.hpp"
#include "support/sort_trials.hpp"
#include "support/values.hpp"
#include "tuning/hook.hpp"

namespace peakline::test {
namespace {

class CudaSampleSort : public OnDevice {
 protected:
  /// Sorts `key_at(0)` to `key_at(count - 1)`, after `change` has had its way with them.
  template <class KeyAt, class Change>
  void expect_sorts(unsigned count, KeyAt key_at, Change change) {
    std::vector<decltype(key_at(0U))> keys(count);
    for (unsigned i = 0; i < count; ++i) {
      keys[i] = key_at(i);
    }
    change(keys);
    const auto sorted = on_device(keys);
    sort(stream(), sorted);
    std::ranges::sort(keys);
    EXPECT_TRUE(same_bits(download(stream(), sorted), keys)) << count << " keys";
  }

  template <class KeyAt>
  void expect_sorts(unsigned count, KeyAt key_at) {
    expect_sorts(count, key_at, [](auto& /*keys*/) {});
  }

  static std::uint32_t any(unsigned i) { return static_cast<std::uint32_t>(random_bits(i)); }

  /// One for each shape.
  static constexpr std::array counts{30'001U, 200'001U};
};
INSTANTIATE_TEST_SUITE_P(On, CudaSampleSort, testing::Values("cuda:0"), back_end_name);

TEST_P(CudaSampleSort, SortsEveryPatternInEveryShape) {
  for (std::size_t index = 0; index < 4 * key_patterns; ++index) {
    SortTrial trial = varied_trial((index % 4 < 2 ? 50'001 : 150'001) + index, index);
    trial.pattern = static_cast<KeyPattern>(index / 4);
    trial.type = key_types.at(index % 6);
    EXPECT_TRUE(sort_holds(stream(), trial));
  }
}

TEST_P(CudaSampleSort, SortsFullTilesAndOneKeyMore) {
  for (const unsigned count : {1U << 19U, (1U << 19U) + 1}) {
    EXPECT_TRUE(sort_holds(stream(), {.count = count, .type = detail::ElementType::u64}));
    EXPECT_TRUE(sort_holds(stream(), {.count = std::size_t{2} * count}));
  }
}

TEST_P(CudaSampleSort, SortsBinsOfEveryFullness) {
  for (const unsigned count : counts) {
    for (const unsigned together : {3U, 9U, 17U, 33U, 34U}) {
      const unsigned groups = count / together + 1;
      expect_sorts(count,
                   [=](unsigned i) { return i % groups * 7919ULL % groups * 4096 + any(i) % 16; });
    }
  }
}

TEST_P(CudaSampleSort, StartsAgainWhenOneTileRefuses) {
  for (const unsigned count : counts) {
    expect_sorts(count, any, [=](auto& keys) {
      // These rows of 32 keys are of one tile, for any number of blocks.
      for (unsigned row = 32; row + 32 <= count; row += 128 * 32) {
        std::fill_n(&keys[row], 32, 1U << 30U);
      }
    });
  }
}

TEST_P(CudaSampleSort, NoticesOneKeyThatDiffers) {
  for (const unsigned count : counts) {
    for (const unsigned other : {0U, count - 1}) {
      expect_sorts(count, [=](unsigned i) { return i == other ? 7 - static_cast<int>(i) : 5; });
    }
  }
}

TEST_P(CudaSampleSort, SortsABucketThatOutgrowsSharedMemory) {
  for (const unsigned count : counts) {
    const auto mislead = [=](auto& keys) {
      for (unsigned log_draws = 8; log_draws <= 11; ++log_draws) {
        for (unsigned draw = 0; draw < 1U << log_draws; ++draw) {
          keys[detail::sample_sort::drawn_position(count, draw, log_draws)] = draw;
        }
      }
    };
    // A third of the keys are equal, which is too many for one part too.
    expect_sorts(count, [](unsigned i) { return i % 3 == 0 ? 1U << 20U : any(i) >> 11U; }, mislead);
    expect_sorts(count, [](unsigned i) { return random_bits(i) >> 32U | 4096; }, mislead);
  }
}

TEST_P(CudaSampleSort, LeavesTheSameSizesToTheRadixSortWhenTunedOff) {
  const detail::PickHook turn_off(
      [](detail::Pick& pick) { pick.value = pick.knob == "by_sample" ? 0 : pick.value; });
  for (std::size_t index = 0; index < 2 * key_patterns; ++index) {
    SortTrial trial = varied_trial(30'001 + 1001 * index, index);
    trial.pattern = static_cast<KeyPattern>(index / 2);
    trial.type = key_types.at(index % 6);
    EXPECT_TRUE(sort_holds(stream(), trial));
  }
}

}  // namespace
}  // namespace peakline::test
