#pragma once

// Moves between registers and shared memory.

#include "kernels/lu/cuda/view.cuh"

namespace peakline::detail::lu_kernels {

/// `start + items` in shared memory. The compiler makes far more instructions of a 64-bit sum.
template <class T>
__device__ T* shifted(T* start, unsigned items) {
  return static_cast<T*>(
      __cvta_shared_to_generic(shared_address(start) + items * static_cast<unsigned>(sizeof(T))));
}

// Stores under a predicate. The compiler would branch round them, and not overlap them with others.

__device__ inline void store_if(bool wanted, const double* to, double value) {
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; @p st.shared.f64 [%1], %2; }" ::"r"(
                   static_cast<unsigned>(wanted)),
               "r"(shared_address(to)), "d"(value)
               : "memory");
}

__device__ inline void store_if(bool wanted, const float* to, float value) {
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; @p st.shared.f32 [%1], %2; }" ::"r"(
                   static_cast<unsigned>(wanted)),
               "r"(shared_address(to)), "f"(value)
               : "memory");
}

__device__ inline void store_pack_if(bool wanted, const double* to, const double* from) {
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; @p st.shared.v2.f64 [%1], {%2, %3}; }" ::"r"(
                   static_cast<unsigned>(wanted)),
               "r"(shared_address(to)), "d"(from[0]), "d"(from[1])
               : "memory");
}

__device__ inline void store_pack_if(bool wanted, const float* to, const float* from) {
  asm volatile(
      "{ .reg .pred p; setp.ne.u32 p, %0, 0; @p st.shared.v4.f32 [%1], {%2, %3, %4, %5}; }" ::"r"(
          static_cast<unsigned>(wanted)),
      "r"(shared_address(to)), "f"(from[0]), "f"(from[1]), "f"(from[2]), "f"(from[3])
      : "memory");
}

// Both move the Packs that have an item from `begin` up to `end`, which the compiler must know.

template <class T>
__device__ void write_packs_if(bool wanted, T* to, const T* from, unsigned begin, unsigned end) {
#pragma unroll
  for (unsigned first = begin - begin % Pack<T>::size; first < end; first += Pack<T>::size) {
    store_pack_if(wanted, to + first, from + first);
  }
}

template <class T>
__device__ void read_packs(const T* from, T* to, unsigned begin, unsigned end) {
#pragma unroll
  for (unsigned first = begin - begin % Pack<T>::size; first < end; first += Pack<T>::size) {
    const Pack<T> pack = Pack<T>::at(from + first);
#pragma unroll
    for (unsigned i = 0; i < Pack<T>::size; ++i) {
      to[first + i] = pack.items[i];
    }
  }
}

}  // namespace peakline::detail::lu_kernels
