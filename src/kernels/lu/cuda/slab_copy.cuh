#pragma once

// A block copies the next slab of its operands to shared memory while it works on the last.

#include "kernels/lu/cuda/view.cuh"

namespace peakline::detail::lu_kernels {

/// Starts to copy `Items` elements to shared memory. Those from `valid` on become zeros.
template <unsigned Items, class T>
__device__ void start_copy(T* to, const T* from, unsigned valid) {
#if __CUDA_ARCH__ >= 800
  const unsigned address = shared_address(to);
  const auto bytes = static_cast<unsigned>(valid * sizeof(T));
  if constexpr (Items == 1) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(address), "l"(from),
                 "n"(sizeof(T)), "r"(bytes));
  } else {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(from),
                 "r"(bytes));
  }
#else
#pragma unroll
  for (unsigned i = 0; i < Items; ++i) {
    to[i] = i < valid ? from[i] : 0;
  }
#endif
}

/// The same for a whole Pack or none of it, in far fewer instructions.
template <class T>
__device__ void start_pack(bool wanted, T* to, const T* from) {
#if __CUDA_ARCH__ >= 800
  asm volatile(
      "{ .reg .pred p; setp.eq.u32 p, %2, 0; cp.async.cg.shared.global [%0], [%1], 16, p; }" ::"r"(
          shared_address(to)),
      "l"(from), "r"(static_cast<unsigned>(wanted)));
#else
  if (wanted) {
    Pack<T>::at(to) = Pack<T>::at(from);
  }
#endif
}

__device__ inline void end_slab() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

template <unsigned StillComing>
__device__ void await_slab() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(StillComing) : "memory");
#endif
  __syncthreads();
}

}  // namespace peakline::detail::lu_kernels
