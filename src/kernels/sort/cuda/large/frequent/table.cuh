#pragma once

// Keys alone that recur often need only be counted. A sample elects them to a table, one read
// counts those and sets the rare ones aside for the digits to sort, and one write merges the two.

#include "kernels/sort/cuda/large/queue.cuh"
#include "kernels/sort/cuda/large/rows.cuh"

namespace peakline::detail::radix::large {

/// A key in the type that CUDA's intrinsics take.
template <class Key>
using Plain = std::conditional_t<sizeof(Key) == 4, unsigned, Count>;

inline constexpr unsigned frequent_threads = 1024;

/// A key's hash chooses its one slot. Hashes are one to one, and those of a slot differ in their
/// low bits, the tag. So a word the size of a key has room for both a key's tag and a count.
template <class Key>
struct FrequentTable {
  static constexpr unsigned count_bits = sizeof(Key) == 4 ? 14 : 13;
  static constexpr unsigned tag_bits = 8 * sizeof(Key) - count_bits;
  static constexpr Key tag_mask = (Key{1} << tag_bits) - 1;
  static constexpr unsigned fewest_slots = 1U << count_bits;

  unsigned slots;
  Key* winners;      ///< for each slot, a key's votes above its tag
  unsigned* counts;  ///< of those keys in the input

  __device__ static Key hash_of(Key key) { return key * golden; }

  /// With more `cells` than slots, it divides each slot.
  __device__ static unsigned cell_of(Key hash, unsigned cells) {
    return __umulhi(static_cast<unsigned>(hash >> low_bits), cells);
  }

  /// It means nothing where the count is 0.
  [[nodiscard]] __device__ Key key_in(unsigned slot) const {
    const Key first = static_cast<Key>(((std::uint64_t{slot} << 32U) + slots - 1) / slots)
                      << low_bits;
    return (first + ((winners[slot] - first) & tag_mask)) * inverse;
  }

 private:
  static constexpr unsigned low_bits = 8 * sizeof(Key) - 32;
  static constexpr auto golden =
      static_cast<Key>(sizeof(Key) == 4 ? 0x9E3779B9U : 0x9E3779B97F4A7C15U);
  static constexpr auto inverse =
      static_cast<Key>(sizeof(Key) == 4 ? 0x144CBC89U : 0xF1DE83E19937733DU);
  static_assert(golden * inverse == 1);
};

}  // namespace peakline::detail::radix::large
