#pragma once

#include <cstdint>
#include <peakline/detail/operators.hpp>

namespace peakline::detail::radix::large {

/// One of `choices`, which looks random but depends on `bits` alone.
[[nodiscard]] PEAKLINE_HOST_DEVICE constexpr unsigned choose_by(std::uint64_t bits,
                                                                unsigned choices) {
  bits *= 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 32U) * 0xD6E8FEB86659FD93U;
  bits = (bits ^ bits >> 32U) * 0xD6E8FEB86659FD93U;
  return static_cast<unsigned>((bits >> 32U) * choices >> 32U);
}

/// Where the survey looks. Draws are independent, so that sorted input shows its repeats too.
[[nodiscard]] PEAKLINE_HOST_DEVICE constexpr unsigned surveyed_position(unsigned draw,
                                                                        unsigned count) {
  return choose_by(draw + 1, count);
}

}  // namespace peakline::detail::radix::large
