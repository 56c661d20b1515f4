#pragma once

// How a length is split into the mixed-radix kernel's passes, and a pass into steps.

#include <cstddef>
#include <vector>

#include "kernels/fft/cuda/tuning.hpp"

namespace peakline::detail::cuda_fft {

struct MixedLimits {
  std::size_t point_bytes;
  std::size_t largest_radix;
  std::size_t shared_bytes;
  std::size_t threads;
  std::size_t threads_ending_in_prime;
  ThreadShares shares;
};

struct PassLayout {
  std::size_t length = 0;
  std::vector<std::size_t> radices;  ///< at least two, of which the first and last may be 1
  std::size_t width = 0;
  std::size_t threads = 0;
  std::size_t shared_bytes = 0;

  [[nodiscard]] bool ends_in_prime(std::size_t largest_radix) const {
    return radices.back() > largest_radix;
  }
  [[nodiscard]] std::size_t strands() const { return width * radices.front(); }
  /// Odd, so that a strand's points spread over the banks.
  [[nodiscard]] std::size_t pitch() const { return strands() | 1U; }
};

/// The fewest passes whose tiles fit. `length` has no prime factor above `largest_summed_prime`.
[[nodiscard]] std::vector<PassLayout> lay_out_passes(std::size_t length, const MixedLimits& limits);

}  // namespace peakline::detail::cuda_fft
