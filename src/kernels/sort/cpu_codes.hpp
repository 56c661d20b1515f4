#pragma once

// The CPU sort's loops that vectors can do, for the instruction set at hand.

#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/sort/key_code.hpp"

namespace peakline::detail {

template <class Bits>
struct CodeLoops {
  using Code = KeyCode<Bits>;
  using Keys = std::span<const Bits>;

  /// `output` is the input or apart from it.
  void (*encode)(Code code, Keys keys, Bits* output);
  void (*decode)(Code code, std::span<Bits> codes);

  // A low key has a code up to `pivot`. `lows` and `highs` have room for exactly their keys.
  std::size_t (*count_lows)(Code code, Keys keys, Bits pivot);
  void (*split)(Code code, Keys keys, Bits pivot, std::span<Bits> lows, std::span<Bits> highs);
};

[[nodiscard]] CodeLoops<std::uint32_t> code_loops(KeyCode<std::uint32_t> /*width*/);
[[nodiscard]] CodeLoops<std::uint64_t> code_loops(KeyCode<std::uint64_t> /*width*/);

}  // namespace peakline::detail
