#pragma once

#include <cstdint>
#include <peakline/cuda/warp.cuh>

namespace peakline::detail::rays {

/// For the whole warp: a bit for each lane in which `condition` holds.
[[nodiscard]] __device__ inline std::uint32_t lanes_where(bool condition) {
  return __ballot_sync(cu::all_lanes, static_cast<int>(condition));
}

/// How many of `lanes` come before this one.
[[nodiscard]] __device__ inline std::uint32_t rank_in(std::uint32_t lanes) {
  std::uint32_t below = 0;  // NOLINT(misc-const-correctness): the assembly writes it
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
  return __popc(lanes & below);
}

}  // namespace peakline::detail::rays
