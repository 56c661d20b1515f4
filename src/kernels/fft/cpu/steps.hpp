#pragma once

// What one thread does for a CPU plan, compiled for each instruction set.

#include <complex>
#include <cstddef>

#include "kernels/fft/cpu/plan.hpp"

namespace peakline::detail {

template <class T>
struct FftTransfer {
  const std::complex<T>* input;
  std::complex<T>* output;
  bool is_inverse;
  bool streaming;  ///< the output should pass the cache by
};

struct IndexRange {
  std::size_t first;
  std::size_t last;
};

template <class T>
struct FftSteps {
  using Element = std::complex<T>;

  std::size_t lanes;

  /// Whole transforms, each small enough for L2.
  void (*transform_in_cache)(const SmoothFft<T>& plan, const FftTransfer<T>& transfer,
                             std::size_t count);

  /// Some tiles of one long transform. The first phase writes the matrix that the second reads.
  void (*first_phase)(const SmoothFft<T>& plan, const FftTransfer<T>& transfer, IndexRange tiles);
  void (*second_phase)(const SmoothFft<T>& plan, const FftTransfer<T>& transfer, IndexRange tiles);

  /// output = input * factors, with the parts of the input or of the output swapped if asked.
  void (*multiply)(const Element* input, const Element* factors, Element* output, std::size_t count,
                   bool swaps_input, bool swaps_output);
};

/// For the best instruction set that this CPU has.
[[nodiscard]] FftSteps<float> fft_steps(float type);
[[nodiscard]] FftSteps<double> fft_steps(double type);

/// The calling thread's memory for tiles, aligned to a page. It is kept for the thread's next call.
[[nodiscard]] void* tile_memory(std::size_t bytes);

}  // namespace peakline::detail
