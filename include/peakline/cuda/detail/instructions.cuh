#pragma once

// Single instructions under plain names.

#include <cuda_runtime.h>

namespace peakline::detail {

/// The place of the lowest or highest bit that is set. `bits` is not 0.
__device__ inline unsigned lowest_bit(unsigned bits) {
  return static_cast<unsigned>(__ffs(static_cast<int>(bits)) - 1);
}

__device__ inline unsigned highest_bit(unsigned bits) {
  return static_cast<unsigned>(31 - __clz(static_cast<int>(bits)));
}

/// A word that other blocks write or read meanwhile. Neither orders any other access.
__device__ inline unsigned long long load_relaxed(const unsigned long long* address) {
  unsigned long long word = 0;  // NOLINT(misc-const-correctness): the assembly writes it
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(address) : "memory");
  return word;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the assembly writes through it
__device__ inline void store_relaxed(unsigned long long* address, unsigned long long word) {
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(address), "l"(word) : "memory");
}

}  // namespace peakline::detail
