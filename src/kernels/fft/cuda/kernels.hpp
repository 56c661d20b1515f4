#pragma once

// What the planner hands to the kernels. Every kernel transforms forwards: an inverse transform is
// the conjugate of the forward transform of the conjugate.

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>

#include "kernels/fft/cuda/tuning.hpp"

namespace peakline::detail::cuda_fft {

template <class T>
struct alignas(2 * sizeof(T)) Complex {
  T re;
  T im;
};

/// A launch takes no more points than these, so kernels count in 32 bits.
inline constexpr std::size_t most_points = std::size_t{1} << 30U;

/// Transforms that lie back to back.
template <class T>
struct Job {
  const Complex<T>* input = nullptr;
  Complex<T>* output = nullptr;
  unsigned batch = 0;
  T input_sign = 1;  ///< of the imaginary parts
  T output_sign = 1;
  unsigned prefetch_bytes = 0;  ///< how far ahead, for kernels that hold whole transforms

  /// The job's two parts, if its points pause at `between`.
  [[nodiscard]] Job until(Complex<T>* between) const {
    return {input, between, batch, input_sign, 1};
  }
  [[nodiscard]] Job from(const Complex<T>* between) const {
    return {between, output, batch, 1, output_sign};
  }
};

/// A kernel for one length, ready to launch on the current GPU.
template <class... Arguments>
struct Kernel {
  void (*function)(Arguments...) = nullptr;  ///< null if the build has none for the length
  unsigned threads = 0;
  unsigned shared_bytes = 0;
  unsigned points = 0;  ///< of one block
  unsigned cluster_blocks = 1;
  unsigned prefetch_mib = 0;  ///< the built-in distance, or 0 if it does not prefetch
};

/// The roots of unity that radix-2 levels start from, with a row for each power of two `half`:
/// exp(-pi i k / half) for k under both `half` and 2^`log_width`.
template <class T>
struct Roots {
  const Complex<T>* table = nullptr;
  unsigned log_width = 0;

  [[nodiscard]] constexpr unsigned row_start(unsigned log_half) const {
    return log_half <= log_width ? 1U << log_half : (1 + log_half - log_width) << log_width;
  }
};

/// For Bluestein's algorithm on `length` points in one block. Between its two transforms, lane
/// `part * items + in_part` holds the bins `part + parts * in_part + k * lanes`.
template <class T>
struct ConvolutionTables {
  unsigned length = 0;
  const Complex<T>* chirp = nullptr;  ///< padded with zeros to half the padded length
  const Complex<T>* roots = nullptr;
  const Complex<T>* roots_by_lane = nullptr;  ///< the same, with the full rows in the lanes' order
  const Complex<T>* spectrum = nullptr;       ///< conjugated, in the lanes' order, up to its middle
};

/// Factors for the first `count` points of each transform, which are all that its array holds.
template <class T>
struct Window {
  const Complex<T>* factors = nullptr;  ///< null for the whole transform, as it is
  unsigned count = 0;
};

/// One trip of a long transform through memory: transforms of 2^`log_length` points, far apart,
/// that merge finished transforms of 2^`log_done` points. The first pass leaves its outputs in the
/// order that lets the later ones work in place.
template <class T>
struct Pass {
  Job<T> job{};
  unsigned log_length = 0;
  unsigned log_done = 0;
  Window<T> window{};  ///< on the input of the first pass, or the conjugated output of the last
};

/// A launch's work: the first pass, a later pass, or the first two. An absent one has no batch.
template <class T>
struct Passes {
  Pass<T> first{};
  Pass<T> later{};
  Roots<T> roots{};
  unsigned log_total = 0;  ///< of the whole transform's length
  unsigned log_third = 0;  ///< of the third pass's length, or 0

  // With two passes: the tiles of a group, which the second needs nothing outside of; the tiles by
  // which the first leads; and for each group a count, from zero, of first-pass tiles.
  unsigned log_group = 0;
  unsigned lag = 0;
  unsigned* finished = nullptr;
};

/// A thread of a tile holds 2^5 points, and a tile fills 64 KiB.
inline constexpr unsigned log_tile_items = 5;
template <class T>
inline constexpr unsigned log_tile_points = sizeof(T) == 4 ? 13 : 12;

inline constexpr unsigned longest_tiny = 32;
inline constexpr unsigned log_shortest_row = 6;
inline constexpr unsigned log_shortest_convolution = 7;
inline constexpr unsigned log_shortest_in_passes = 14;
inline constexpr unsigned log_shortest_first_pass = 8;
inline constexpr unsigned log_longest_pass = 2 * log_tile_items;

/// The points that a thread holds when one block does a whole transform.
[[nodiscard]] constexpr unsigned log_row_items(unsigned log_length) {
  if (log_length <= 6) {
    return 3;
  }
  return log_length <= 12 ? 4 : 5;
}

/// The fewest that take a transform through in three steps.
[[nodiscard]] constexpr unsigned log_convolution_items(unsigned log_padded) {
  return (log_padded + 2) / 3;
}

template <class T>
using RowKernel = Kernel<Job<T>, const Complex<T>*>;
template <class T>
using ConvolutionKernel = Kernel<Job<T>, ConvolutionTables<T>>;

template <class T>
[[nodiscard]] Kernel<Job<T>> tiny_kernel(std::size_t length);
template <class T>
[[nodiscard]] RowKernel<T> row_kernel(unsigned log_length);
template <class T>
[[nodiscard]] RowKernel<T> cluster_kernel(unsigned log_length);
template <class T>
[[nodiscard]] ConvolutionKernel<T> convolution_kernel(unsigned log_padded);
template <class T>
[[nodiscard]] Kernel<Passes<T>> pass_kernel();

}  // namespace peakline::detail::cuda_fft
