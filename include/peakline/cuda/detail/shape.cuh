#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstring>
#include <peakline/cuda/vector.cuh>
#include <type_traits>

namespace peakline::detail {

struct Shape {
  unsigned threads, rows, blocks_per_sm;
};

/// What the device-wide templates take. A tile of larger values would not fit in shared memory.
template <class T>
concept DeviceValue = std::is_trivially_copyable_v<T> && sizeof(T) <= 256;

/// A shape that was chosen for 16-byte vectors, cut down until a thread's share of `T`s fits its
/// registers.
template <class T>
consteval Shape fitted(Shape shape) {
  constexpr std::size_t bytes = cu::vector_width<T> * sizeof(T);
  constexpr std::size_t registers_a_row = bytes / (alignof(T) < 4 ? alignof(T) : 4);
  constexpr std::size_t most_registers = 16 % sizeof(T) == 0 && sizeof(T) < 4 ? 64 : 32;
  while (shape.rows > 1 && shape.rows * registers_a_row > most_registers) {
    shape.rows /= 2;
  }
  if (sizeof(T) > 32) {
    shape.threads = 128;
  }
  if (sizeof(T) > 8 || 16 % sizeof(T) != 0) {
    shape.blocks_per_sm = sizeof(T) > 32 ? 1 : shape.blocks_per_sm / 2;
  }
  return shape;
}

/// A filler for places that are never looked at.
template <class T>
__device__ T zero_bits() {
  cu::Vector<T, 1> zero;
  memset(static_cast<void*>(zero.items), 0, sizeof(T));
  return zero.items[0];
}

/// A multiprocessor of sm_75 holds 1024 threads, and later ones at least 1536.
consteval unsigned blocks_that_fit(unsigned threads, unsigned wanted) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
  constexpr unsigned most_threads = 1024;
#else
  constexpr unsigned most_threads = 1536;
#endif
  return threads * wanted <= most_threads ? wanted : most_threads / threads;
}

}  // namespace peakline::detail
