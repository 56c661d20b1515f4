#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace peakline::detail {

/// The elements that one 16-byte access moves.
template <class T>
struct Vector {
  static constexpr unsigned size = sizeof(uint4) / sizeof(T);
  T items[size];
};

__host__ __device__ inline bool is_vector_aligned(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % sizeof(uint4) == 0;
}

/// Kernels that only read are fastest when L2 evicts their data first; those that also write are
/// fastest when it evicts their output first.
enum class Eviction : std::uint8_t { normal, first };

template <Eviction eviction, class T>
__device__ Vector<T> load_aligned(const T* aligned) {
  const auto* address = reinterpret_cast<const uint4*>(aligned);
  const uint4 bits = eviction == Eviction::first ? __ldcs(address) : __ldcg(address);
  Vector<T> vector;
  memcpy(&vector, &bits, sizeof bits);
  return vector;
}

template <class T>
__device__ void store_aligned(T* aligned, const Vector<T>& vector) {
  uint4 bits;
  memcpy(&bits, &vector, sizeof bits);
  asm volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(aligned), "r"(bits.x),
               "r"(bits.y), "r"(bits.z), "r"(bits.w)
               : "memory");
}

/// Loads `data[first]` onward at any alignment; places from `count` on get `filler`.
template <class T>
__device__ Vector<T> load_guarded(const T* data, unsigned first, unsigned count, T filler) {
  Vector<T> vector;
#pragma unroll
  for (unsigned i = 0; i < Vector<T>::size; ++i) {
    vector.items[i] = first + i < count ? data[first + i] : filler;
  }
  return vector;
}

template <class T>
__device__ void store_guarded(T* data, unsigned first, unsigned count, const Vector<T>& vector) {
#pragma unroll
  for (unsigned i = 0; i < Vector<T>::size; ++i) {
    if (first + i < count) {
      data[first + i] = vector.items[i];
    }
  }
}

__device__ inline void prefetch_line(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/// The whole block asks L2 for a range: one bulk instruction from Hopper on, else line by line.
__device__ inline void block_prefetch(const void* begin, unsigned bytes) {
#if __CUDA_ARCH__ >= 900
  const auto address = reinterpret_cast<std::uintptr_t>(begin);
  const unsigned skipped = (16U - static_cast<unsigned>(address % 16)) % 16;
  if (threadIdx.x == blockDim.x - 1 && bytes >= skipped + 16) {
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(address + skipped),
                 "r"((bytes - skipped) / 16 * 16));
  }
#else
  constexpr unsigned line = 128;
  for (unsigned at = threadIdx.x * line; at < bytes; at += blockDim.x * line) {
    prefetch_line(static_cast<const char*>(begin) + at);
  }
#endif
}

}  // namespace peakline::detail
