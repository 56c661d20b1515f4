#pragma once

// The ray queries are written once, in the C that C++, CUDA and OpenCL share (the .inl files).
// C++ includes them inside a class template over `Real`, the precision of the triangle test.
// This is what they need of the language; dialect.cl gives OpenCL the same.

#include <cmath>
#include <cstdint>
#include <peakline/ray.hpp>

#ifdef __CUDACC__
#define PEAKLINE_FUNCTION static __device__ __forceinline__
#else
#define PEAKLINE_FUNCTION [[gnu::always_inline]] static inline
#endif
#define PEAKLINE_GLOBAL

namespace peakline::detail::rays {

using std::copysign;
using std::fabs;
using std::fma;
using std::fmax;
using std::fmin;
using std::int32_t;
using std::sqrt;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

/// Rounded on its own, never fused into a sum. Host code is compiled with -ffp-contract=off.
template <class T>
PEAKLINE_FUNCTION T product(T a, T b) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(T) == sizeof(float)) {
    return __fmul_rn(a, b);
  } else {
    return __dmul_rn(a, b);
  }
#else
  return a * b;
#endif
}

/// One plane of each of a node's four children.
#ifdef __CUDACC__
using Planes = float4;
#else
struct alignas(16) Planes {
  float x, y, z, w;
};
#endif

#include <peakline/detail/rays/layout.inl>

}  // namespace peakline::detail::rays
