#pragma once

// Single instructions that several families of kernels use, under plain names.

#include <cuda_runtime.h>

namespace peakline::detail {

/// As inline assembly takes an object in shared memory.
__device__ inline unsigned shared_address(const void* object) {
  return static_cast<unsigned>(__cvta_generic_to_shared(object));
}

/// The same place in the shared memory of another block of the cluster (sm_90 and later).
__device__ inline unsigned address_in_block(unsigned address, unsigned block) {
  asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(block));
  return address;
}

/// In a kernel that starts early: waits for the last kernel to end, and lets the next one start.
__device__ inline void follow_last_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

/// Later reads see all that the word's writer wrote before it released the word.
__device__ inline unsigned load_acquiring(const unsigned* address) {
  unsigned word = 0;  // NOLINT(misc-const-correctness): the assembly writes it
  asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(word) : "l"(address) : "memory");
  return word;
}

__device__ inline unsigned long long load_acquiring(const unsigned long long* address) {
  unsigned long long word = 0;  // NOLINT(misc-const-correctness): the assembly writes it
  asm volatile("ld.acquire.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(address) : "memory");
  return word;
}

}  // namespace peakline::detail
