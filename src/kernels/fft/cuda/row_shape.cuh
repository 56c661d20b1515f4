#pragma once

// The threads of kernels in which a block holds whole transforms, or rows, of a power of two.

#include "kernels/fft/cuda/levels.cuh"

namespace peakline::detail::cuda_fft {

template <class T>
inline constexpr unsigned log_longest_row = sizeof(T) == 4 ? 14 : 13;

/// Thread `lane()` of a row loads and stores its points `lane() + item * lanes`.
template <class T, unsigned LogLength, unsigned LogItems>
struct RowShape {
  static constexpr unsigned log_items = LogItems;
  static constexpr unsigned items = 1U << LogItems;
  static constexpr unsigned lanes = 1U << (LogLength - LogItems);
  static constexpr unsigned threads = std::max(lanes, 128U);
  static constexpr unsigned rows = threads / lanes;

  /// Half of a thread's registers hold its points.
  static constexpr unsigned registers = std::max(64U, items* unsigned{sizeof(Complex<T>)} / 2);
  static constexpr unsigned resident_blocks = std::max(1U, 65536 / registers / threads);

  template <class... Arguments>
  static Kernel<Arguments...> kernel(void (*function)(Arguments...), unsigned row_slots,
                                     unsigned prefetch_mib) {
    return {.function = function,
            .threads = threads,
            .shared_bytes = rows * row_slots * unsigned{sizeof(Complex<T>)},
            .points = threads * items,
            .prefetch_mib = prefetch_mib};
  }

  __device__ static unsigned lane() { return rows == 1 ? threadIdx.x : threadIdx.x % lanes; }
  __device__ static unsigned row_in_block() { return rows == 1 ? 0 : threadIdx.x / lanes; }

  __device__ static void wait_for_row() {
    if constexpr (lanes <= 32) {
      __syncwarp();
    } else {
      __syncthreads();
    }
  }
};

}  // namespace peakline::detail::cuda_fft
