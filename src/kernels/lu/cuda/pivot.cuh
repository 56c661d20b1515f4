#pragma once

// The order in which rows stand for pivot, and the search for the best.

#include <climits>
#include <peakline/cuda/detail/instructions.cuh>

#include "kernels/lu/cuda/view.cuh"

namespace peakline::detail::lu_kernels {

/// The position of a row that does not stand for pivot.
inline constexpr int no_position = -1;

template <unsigned Lanes>
__device__ int greatest_of(int value) {
  if constexpr (Lanes == warp_size) {
    return cu::warp_reduce(value, cu::Max<int>{});
  } else {
#pragma unroll
    for (int distance = 1; distance < int{Lanes}; distance *= 2) {
      value = max(value, __shfl_xor_sync(cu::all_lanes, value, distance));
    }
    return value;
  }
}

// 1 / value by Newton's steps, for a value that is not near an end of the range.

__device__ inline float moderate_reciprocal(float value) {
  float guess = 0;  // NOLINT(misc-const-correctness): the assembly writes it
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(value));
  return fmaf(guess, fmaf(-value, guess, 1), guess);
}

__device__ inline double moderate_reciprocal(double value) {
  double guess = 0;  // NOLINT(misc-const-correctness): the assembly writes it
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(value));
  const double error = fma(-value, guess, 1.0);
  return fma(guess, fma(error, error, error), guess);
}

/// Magnitudes order as these bits do, with NaN above all.
__device__ inline int leading_bits(float value) { return __float_as_int(value) & INT_MAX; }
__device__ inline int leading_bits(double value) { return __double2hiint(value) & INT_MAX; }

template <class T>
__device__ int leading_key(T value, int position) {
  return position == no_position ? -1 : leading_bits(value);
}

/// Marks one lane in each group of `Lanes`: that of the greatest magnitude, and of equals the one
/// with the least position. The leading bits nearly always decide.
template <unsigned Lanes = warp_size, class T>
__device__ unsigned best_lanes(T value, int position) {
  const int leading = leading_key(value, position);
  bool is_best = leading == greatest_of<Lanes>(leading);
  const unsigned best = __ballot_sync(cu::all_lanes, is_best);
  if (Lanes == warp_size ? (best & (best - 1)) == 0 : __popc(best) == warp_size / Lanes) {
    return best;
  }
  const auto keep_greatest = [&](int key) {
    is_best &= key == greatest_of<Lanes>(is_best ? key : INT_MIN);
  };
  if constexpr (sizeof(T) == 8) {
    keep_greatest(__double2loint(value) ^ INT_MIN);
  }
  keep_greatest(position == no_position ? static_cast<int>(lane_index()) : -position);
  return __ballot_sync(cu::all_lanes, is_best);
}

template <unsigned Lanes = warp_size, class T>
__device__ bool is_best_lane(T value, int position) {
  return (best_lanes<Lanes>(value, position) >> lane_index() & 1U) != 0;
}

/// The same order, between two rows that one thread holds.
template <class T>
__device__ bool beats(T rival, int rival_position, T value, int position) {
  if (rival_position == no_position || position == no_position) {
    return rival_position != no_position;
  }
  const auto magnitude = [](double number) { return __double_as_longlong(number) & LLONG_MAX; };
  return magnitude(rival) == magnitude(value) ? rival_position < position
                                              : magnitude(rival) > magnitude(value);
}

/// The position of the block's best row. The whole block calls it, with a barrier between calls.
template <class T>
__device__ int best_position_in_block(T value, int position) {
  __shared__ T values[warp_size];
  __shared__ int positions[warp_size];
  if (is_best_lane(value, position)) {
    values[warp_index()] = value;
    positions[warp_index()] = position;
  }
  __syncthreads();
  const bool has_offer = lane_index() < blockDim.x / warp_size;
  const int offered = has_offer ? positions[lane_index()] : no_position;
  return cu::shuffle(offered,
                     highest_bit(best_lanes(has_offer ? values[lane_index()] : 0, offered)));
}

}  // namespace peakline::detail::lu_kernels
