#pragma once

// Keys alone that take few values need no moving: one read counts each value, and one write repeats
// it.

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <vector>

#include "kernels/sort/cpu_radix.hpp"

namespace peakline::detail {

template <class Bits>
struct KeyCount {
  Bits key;
  std::size_t count;
};

/// A hash table of counts that gives up rather than grow slow.
template <class Bits>
class Tally {
 public:
  /// Unused slots hold the first key. It never reaches them, so a match needs no other test.
  [[nodiscard]] bool count(std::span<const Bits> keys) {
    slots_.fill({keys.front(), 0});
    slots_[home_of(keys.front())].count = 1;
    for (const Bits key : keys.subspan(1)) {
      if (KeyCount<Bits>& home = slots_[home_of(key)]; home.key == key) [[likely]] {
        ++home.count;
      } else if (!count_elsewhere(key)) {
        return false;
      }
    }
    return true;
  }

  [[nodiscard]] std::span<const KeyCount<Bits>> slots() const { return slots_; }

 private:
  static constexpr unsigned slot_bits = 10;
  static constexpr std::size_t most_keys = 128;
  static constexpr std::size_t most_probes = 8;

  static std::size_t home_of(Bits key) {
    return (key ^ key >> 29U) * std::uint64_t{0x9E3779B97F4A7C15} >> (64 - slot_bits);
  }

  bool count_elsewhere(Bits key) {
    for (std::size_t probe = 0; probe < most_probes; ++probe) {
      KeyCount<Bits>& slot = slots_[(home_of(key) + probe) % slots_.size()];
      if (slot.count == 0 || slot.key == key) {
        slot.key = key;
        distinct_ += slot.count++ == 0 ? 1U : 0U;
        return distinct_ <= most_keys;
      }
    }
    return false;
  }

  std::array<KeyCount<Bits>, std::size_t{1} << slot_bits> slots_;
  std::size_t distinct_ = 1;
};

/// Writes nothing, and gives false, if the keys take too many values.
template <class Bits>
[[nodiscard]] bool sort_by_tally(KeyCode<Bits> code, std::span<const Bits> keys, Bits* output,
                                 std::size_t threads) {
  std::vector<std::vector<KeyCount<Bits>>> found(threads);
  std::atomic<bool> are_few = true;
  for_each_share(keys.size(), threads, [&](std::size_t share, std::size_t first, std::size_t size) {
    if (Tally<Bits> tally; tally.count(keys.subspan(first, size))) {
      std::ranges::copy_if(tally.slots(), std::back_inserter(found[share]),
                           [](const KeyCount<Bits>& slot) { return slot.count != 0; });
    } else {
      are_few = false;
    }
  });
  if (!are_few) {
    return false;
  }

  std::vector<KeyCount<Bits>> runs;
  for (const std::vector<KeyCount<Bits>>& own : found) {
    runs.insert(runs.end(), own.begin(), own.end());
  }
  std::ranges::sort(runs, {}, [&](const KeyCount<Bits>& run) { return code.encode(run.key); });
  for_each_share(keys.size(), threads, [&](std::size_t, std::size_t first, std::size_t size) {
    const auto within_share = [&](std::size_t place) {
      return output + std::clamp(place, first, first + size);
    };
    std::size_t start = 0;
    for (const auto [key, count] : runs) {
      std::fill(within_share(start), within_share(start + count), key);
      start += count;
    }
  });
  return true;
}

}  // namespace peakline::detail
