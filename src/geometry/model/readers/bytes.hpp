#pragma once

#include <algorithm>
#include <array>
#include <bit>

namespace peakline::detail {

/// The number stored at `bytes`, which need not be aligned.
template <class Number>
[[nodiscard]] Number from_bytes(const char* bytes, std::endian order) {
  std::array<char, sizeof(Number)> copy{};
  std::copy_n(bytes, copy.size(), copy.begin());
  if (order != std::endian::native) {
    std::ranges::reverse(copy);
  }
  return std::bit_cast<Number>(copy);
}

}  // namespace peakline::detail
