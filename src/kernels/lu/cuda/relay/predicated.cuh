#pragma once

// A branch costs a step more than the accesses that it skips, and the compiler would make one
// unless they are in assembly. Posts and fetches are in global memory, the others in shared.

#include "kernels/lu/cuda/view.cuh"

namespace peakline::detail::lu_kernels::relay {

/// Unlike `||`, it has no branch.
template <class... Bool>
__device__ bool either(Bool... conditions) {
  return (static_cast<unsigned>(conditions) | ...) != 0;
}

__device__ inline bool any_lane(bool holds) {
  return __any_sync(cu::all_lanes, holds ? 1 : 0) != 0;
}

// NOLINTBEGIN(readability-non-const-parameter): the assembly writes through them

__device__ inline unsigned load_if(bool wanted, const unsigned* address) {
  unsigned word = 0;  // NOLINT(misc-const-correctness): the assembly writes it
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p ld.shared.u32 %0, [%1]; }"
               : "+r"(word)
               : "r"(shared_address(address)), "r"(static_cast<unsigned>(wanted))
               : "memory");
  return word;
}

__device__ inline void store_if(bool wanted, unsigned* address, unsigned word) {
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p st.shared.u32 [%0], %1; }" ::"r"(
                   shared_address(address)),
               "r"(word), "r"(static_cast<unsigned>(wanted))
               : "memory");
}

__device__ inline void post_if(bool wanted, unsigned* address, unsigned word) {
  asm volatile(
      "{ .reg .pred p; setp.ne.u32 p, %2, 0; @p st.relaxed.gpu.global.u32 [%0], %1; }" ::"l"(
          address),
      "r"(word), "r"(static_cast<unsigned>(wanted))
      : "memory");
}

// Each of these two stores a Pack.

__device__ inline void store_if(bool wanted, double* to, const double* from) {
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; @p st.shared.v2.f64 [%0], {%1, %2}; }" ::"r"(
                   shared_address(to)),
               "d"(from[0]), "d"(from[1]), "r"(static_cast<unsigned>(wanted))
               : "memory");
}
__device__ inline void store_if(bool wanted, float* to, const float* from) {
  asm volatile(
      "{ .reg .pred p; setp.ne.u32 p, %5, 0; @p st.shared.v4.f32 [%0], {%1, %2, %3, %4}; }" ::"r"(
          shared_address(to)),
      "f"(from[0]), "f"(from[1]), "f"(from[2]), "f"(from[3]), "r"(static_cast<unsigned>(wanted))
      : "memory");
}

__device__ inline void post_if(bool wanted, float* address, float value) {
  asm volatile(
      "{ .reg .pred p; setp.ne.u32 p, %2, 0; @p st.relaxed.gpu.global.f32 [%0], %1; }" ::"l"(
          address),
      "f"(value), "r"(static_cast<unsigned>(wanted))
      : "memory");
}

__device__ inline void fetch_if(bool wanted, const float* address, float& value) {
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p ld.relaxed.gpu.global.f32 %0, [%1]; }"
               : "+f"(value)
               : "l"(address), "r"(static_cast<unsigned>(wanted))
               : "memory");
}

__device__ inline void post_if(bool wanted, double* address, double value) {
  asm volatile(
      "{ .reg .pred p; setp.ne.u32 p, %2, 0; @p st.relaxed.gpu.global.f64 [%0], %1; }" ::"l"(
          address),
      "d"(value), "r"(static_cast<unsigned>(wanted))
      : "memory");
}

__device__ inline void fetch_if(bool wanted, const double* address, double& value) {
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p ld.relaxed.gpu.global.f64 %0, [%1]; }"
               : "+d"(value)
               : "l"(address), "r"(static_cast<unsigned>(wanted))
               : "memory");
}

// NOLINTEND(readability-non-const-parameter)

}  // namespace peakline::detail::lu_kernels::relay
