#pragma once

// What the planner hands to the resident kernel: Bluestein's algorithm on 8192 padded points in
// f32, by blocks that stay for the whole batch and keep their tables in shared memory.
//
// A team of 16 x 16 threads takes a transform. The even and the odd bins are separate halves of the
// work. The outer step splits each half into 16 parts of 256 points, and 16 threads take a part
// through the filter and back.

#include <vector>

#include "kernels/fft/cuda/kernels.hpp"

namespace peakline::detail::cuda_fft::resident {

inline constexpr unsigned log_side = 4;
inline constexpr unsigned side = 1U << log_side;
inline constexpr unsigned team_threads = side * side;
inline constexpr unsigned block_teams = 2;
inline constexpr unsigned log_padded = 3 * log_side + 1;

/// Neighbouring values of a thread. A wide access costs fewer cycles than two narrow ones.
struct alignas(16) Two {
  Complex<float> of[2];
};

/// A table with `Count` values for each of `Readers` threads.
template <unsigned Count, unsigned Readers>
struct Values {
  Two pairs[Count / 2][Readers];

  [[nodiscard]] constexpr Complex<float>& at(unsigned index, unsigned reader) {
    return pairs[index / 2][reader].of[index % 2];
  }
};

/// Their conjugates give the inverse transform.
struct Factors {
  Values<side, team_threads> chirp;  ///< padded with zeros
  /// By half. The filter is symmetric, so these are a thread's lower bins, and its upper ones are
  /// those of its `mirror`, backwards.
  Values<side / 2, team_threads + 1> filter[2];
};

/// The roots that the levels of each step start from.
struct InnerRoots {
  Values<log_side, side> by_part[2];
  Values<log_side, team_threads> by_bin[2];
  Values<log_side, side> back;
};

struct Constants {
  Factors factors;
  InnerRoots inner;
  Values<log_side, team_threads> outer;  ///< shared memory has no room for these two
  Complex<float> join[team_threads];
};

/// In the outer steps, a thread holds the points `column + item * team_threads`. This order lets a
/// warp cross the rows of a part without bank conflicts.
[[nodiscard]] constexpr unsigned column_of(unsigned thread) {
  return thread ^ (thread & side / 2) << 1U;
}

/// Bin 0 mirrors itself, so its thread's other bins are one place off, and have a reader of their
/// own.
[[nodiscard]] constexpr unsigned mirror(unsigned half, unsigned thread) {
  if (half == 1) {
    return team_threads - 1 - thread;
  }
  if (thread >= side) {
    return team_threads - 1 - thread + side;
  }
  return thread == 0 ? team_threads : side - thread;
}

/// Takes the length last, and no more blocks than transforms.
using ResidentKernel = Kernel<Job<float>, const Constants*, unsigned>;

[[nodiscard]] ResidentKernel kernel();

/// One value, which is too large for the stack.
[[nodiscard]] std::vector<Constants> make_constants(std::size_t length);

}  // namespace peakline::detail::cuda_fft::resident
