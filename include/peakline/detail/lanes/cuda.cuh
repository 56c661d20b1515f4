#pragma once

// What cpu.inl gives a CPU, for a CUDA thread: one lane.

#include <cstdint>

#define PEAKLINE_INLINE __device__ __forceinline__
#define PEAKLINE_TABLE __device__ constexpr
#define PEAKLINE_GLOBAL
#define PEAKLINE_LANE(type, lanes, index) (lanes)
#define PEAKLINE_UNROLL _Pragma("unroll")

namespace peakline::detail::one_lane {

using std::uint32_t;

inline constexpr int lane_count = 1;

using Word = uint32_t;
using Whole = std::int32_t;
using Real = float;
using Mask = bool;

PEAKLINE_INLINE Word words_of(uint32_t value) { return value; }
PEAKLINE_INLINE Real reals_of(float value) { return value; }
PEAKLINE_INLINE bool any_lane(Mask mask) { return mask; }
PEAKLINE_INLINE Word lane_numbers() { return 0; }
PEAKLINE_INLINE Real to_reals(Word value) { return static_cast<Real>(value); }
PEAKLINE_INLINE Word to_words(Whole value) { return static_cast<Word>(value); }

}  // namespace peakline::detail::one_lane
