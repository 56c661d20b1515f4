#pragma once

// The search for a pivot among the rows of one warp, with one word a row.

#include <climits>

#include "kernels/lu/cuda/pivot.cuh"

namespace peakline::detail::lu_kernels {

/// The position that the swaps have given a row, which itself stays in its lane, and whether it
/// still stands for pivot.
class Standing {
 public:
  static constexpr int position_bits = 127;

  Standing() = default;
  __device__ Standing(unsigned position, bool stands)
      : word_(static_cast<int>(position) | (stands ? ~position_bits & INT_MAX : 0)) {}

  [[nodiscard]] __device__ unsigned position() const { return word_ & position_bits; }
  [[nodiscard]] __device__ bool stands() const { return word_ > position_bits; }
  [[nodiscard]] __device__ bool stands_at(unsigned position) const {
    return word_ == Standing(position, true).word_;
  }

  /// As pivot.cuh takes it.
  [[nodiscard]] __device__ int candidacy() const {
    return stands() ? static_cast<int>(position()) : no_position;
  }

  /// The leading bits of the magnitude, if the row stands, and then the position.
  [[nodiscard]] __device__ int key(float value) const {
    return (__float_as_int(value) | position_bits) & word_;
  }
  [[nodiscard]] __device__ int key(double value) const {
    return (__double2hiint(value) | position_bits) & word_;
  }

  /// The two halves of a swap: the row on the diagonal makes way, and the pivot's row retires.
  __device__ void make_way(unsigned diagonal, unsigned partner) {
    word_ = stands_at(diagonal) ? Standing(partner, true).word_ : word_;
  }
  __device__ void retire_if(bool is_pivot, unsigned diagonal) {
    word_ = is_pivot ? static_cast<int>(diagonal) : word_;
  }

 private:
  int word_;
};

/// The greatest key of a warp. It is nearly always the pivot's, and says when it may not be.
template <class T>
struct Guess {
  template <unsigned Rows>
  __device__ explicit Guess(const int (&keys)[Rows]) : own(keys[0]) {
    int mirrored = keys[0] ^ Standing::position_bits;
#pragma unroll
    for (unsigned row = 1; row < Rows; ++row) {
      own = max(own, keys[row]);
      mirrored = max(mirrored, keys[row] ^ Standing::position_bits);
    }
    best = greatest_of<warp_size>(own);
    // Of rows with the same leading bits, one search finds the last and the other the first.
    const bool is_alone = (best ^ greatest_of<warp_size>(mirrored)) == Standing::position_bits;
    const unsigned above_least = best - least_moderate;
    is_sure = is_alone && above_least < moderate_range;
  }

  [[nodiscard]] __device__ unsigned position() const { return best & Standing::position_bits; }

  /// From 2^-1000 to 2^1000, or in f32 from 2^-120 to 2^120.
  static constexpr int least_moderate = sizeof(T) == 8 ? 23 << 20 : 7 << 23;
  static constexpr unsigned moderate_range = sizeof(T) == 8 ? 2000U << 20U : 240U << 23U;

  int own;  ///< the lane's greatest
  int best = 0;
  bool is_sure = false;  ///< and the pivot has a `moderate_reciprocal`
};

/// A column's pivot, by comparing in full. Each lane brings its best candidate.
template <class T>
struct ExactPivot {
  __device__ ExactPivot(T candidate, int candidacy)
      : lane(highest_bit(best_lanes(candidate, candidacy))),
        position(cu::shuffle(candidacy, lane)),
        value(cu::shuffle(candidate, lane)) {}

  [[nodiscard]] __device__ T multiplier(T below) const {
    return value == 0 ? below : below / value;
  }

  unsigned lane;
  unsigned position;
  T value;
};

}  // namespace peakline::detail::lu_kernels
