#pragma once

// What the planner hands to the mixed-radix kernel.

#include <cstdint>

#include "kernels/fft/cuda/kernels.hpp"

namespace peakline::detail::cuda_fft {

/// Divides numbers under 2^16 by one under 2^15, by multiplying.
struct Divisor {
  Divisor() = default;
  explicit Divisor(std::size_t divisor)
      : value(static_cast<unsigned>(divisor)), inverse(((1U << 31U) - 1) / value + 1) {}

  unsigned value = 0;
  unsigned inverse = 0;
};

/// Radices up to this one have butterflies in registers; larger ones are primes, summed directly.
template <class T>
inline constexpr unsigned largest_radix = sizeof(T) == 4 ? 16 : 10;

/// A second kernel, with more registers a thread, holds a prime up to this one in its last step.
inline constexpr unsigned largest_last_prime = 31;

/// The pairs of outputs that a thread sums at once for a prime radix.
inline constexpr unsigned prime_pairs = 4;

template <class T>
struct MixedStep {
  unsigned radix = 1;   ///< 1 for a first or last step that only copies
  Divisor rest;         ///< the length of the transforms that it leaves; of the last, their number
  Divisor butterflies;  ///< of a whole tile
  const Complex<T>* twiddles = nullptr;  ///< [output][place in `rest`]
  const Complex<T>* matrix = nullptr;    ///< for a prime: [group of pairs][input - 1][pair]
};

/// One trip through memory: transforms of `length` points that merge finished ones of `done`.
///
/// A block's tile is `width` of them, which its first step splits into `strands` shorter ones. In
/// shared memory, point n of strand s is in slot n * pitch + s.
template <class T>
struct MixedPass {
  static constexpr unsigned most_middle_steps = 8;

  Job<T> job;
  unsigned length = 0;
  unsigned columns = 0;  ///< the whole length over `length`
  unsigned done = 0;
  Divisor width;
  Divisor strands;
  unsigned pitch = 0;

  /// The twiddle between passes is a product of these: [the first step's input, or its butterfly]
  /// [place in `done`].
  const Complex<T>* by_input = nullptr;
  const Complex<T>* by_butterfly = nullptr;
  const std::uint16_t* last_slots = nullptr;  ///< where the last step's butterflies start

  MixedStep<T> first;
  MixedStep<T> last;
  unsigned middle_count = 0;
  MixedStep<T> middle[most_middle_steps];
};

/// Its threads are the most that it takes.
template <class T>
[[nodiscard]] Kernel<MixedPass<T>> mixed_kernel(bool ends_in_prime);

}  // namespace peakline::detail::cuda_fft
