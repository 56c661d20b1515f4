#pragma once

// A few adjacent elements that one thread moves with one access, and prefetches.

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace peakline {

namespace detail {

/// The widest type that divides `Bytes` and that one instruction moves.
template <std::size_t Bytes>
using AccessOf = std::conditional_t<
    Bytes % 16 == 0, uint4,
    std::conditional_t<
        Bytes % 8 == 0, uint2,
        std::conditional_t<Bytes % 4 == 0, unsigned,
                           std::conditional_t<Bytes % 2 == 0, unsigned short, unsigned char>>>>;

// Clang has neither __ldca nor __stcs.
template <class Access>
__device__ Access load_through_l1(const Access* address) {
#ifdef __NVCC__
  return __ldca(address);
#else
  return *address;
#endif
}

template <class Access>
__device__ void store_streaming(Access* address, Access bits) {
  if constexpr (std::is_same_v<Access, uint4>) {  // __stcs may be split into narrower stores
    asm volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(address), "r"(bits.x),
                 "r"(bits.y), "r"(bits.z), "r"(bits.w)
                 : "memory");
  } else {
#ifdef __NVCC__
    __stcs(address, bits);
#else
    *address = bits;
#endif
  }
}

}  // namespace detail

namespace cu {

/// How many elements fit in 16 bytes, or one.
template <class T>
inline constexpr unsigned vector_width = sizeof(T) < 16 ? 16 / sizeof(T) : 1;

enum class Caching : std::uint8_t {
  reused,     ///< in L1 and L2, for data that the block reads again
  normal,     ///< in L2 alone: fastest for a kernel that also writes as much
  streaming,  ///< evicted first: fastest for a kernel that only reads
};

template <class T, unsigned Width = vector_width<T>>
class Vector {
  static_assert(std::is_trivially_copyable_v<T>);
  using Access = detail::AccessOf<Width * sizeof(T)>;
  static constexpr unsigned accesses = Width * sizeof(T) / sizeof(Access);

 public:
  static constexpr unsigned size = Width;

  union {  // so that `T` needs no default constructor
    T items[Width];
  };

  __device__ Vector() {}  // NOLINT(modernize-use-equals-default): that would be deleted

  __host__ __device__ static bool is_aligned(const T* address) {
    return reinterpret_cast<std::uintptr_t>(address) % sizeof(Access) == 0;
  }

  /// `address` must be aligned.
  template <Caching caching = Caching::normal>
  __device__ static Vector load(const T* address) {
    Access bits[accesses];
#pragma unroll
    for (unsigned i = 0; i < accesses; ++i) {
      const Access* from = reinterpret_cast<const Access*>(address) + i;
      // Several accesses share their sectors, so they go through L1.
      if constexpr (caching == Caching::reused || accesses > 1) {
        bits[i] = detail::load_through_l1(from);
      } else {
        bits[i] = caching == Caching::streaming ? __ldcs(from) : __ldcg(from);
      }
    }
    Vector vector;
    memcpy(static_cast<void*>(vector.items), bits, sizeof bits);
    return vector;
  }

  /// At any alignment; places from `valid` on get `filler`.
  __device__ static Vector load(const T* address, int valid, T filler) {
    Vector vector;
#pragma unroll
    for (int i = 0; i < int{Width}; ++i) {
      vector.items[i] = i < valid ? address[i] : filler;
    }
    return vector;
  }

  /// `address` must be aligned. L2 evicts the data first.
  __device__ void store(T* address) const {
    Access bits[accesses];
    memcpy(bits, items, sizeof bits);
#pragma unroll
    for (unsigned i = 0; i < accesses; ++i) {
      detail::store_streaming(reinterpret_cast<Access*>(address) + i, bits[i]);
    }
  }

  /// The first `valid` elements, at any alignment.
  __device__ void store(T* address, int valid) const {
#pragma unroll
    for (int i = 0; i < int{Width}; ++i) {
      if (i < valid) {
        address[i] = items[i];
      }
    }
  }

  /// The elements combined in order.
  template <class Op>
  __device__ T reduce(Op op) const {
    T total = items[0];
#pragma unroll
    for (unsigned i = 1; i < Width; ++i) {
      total = op(total, items[i]);
    }
    return total;
  }
};

/// Asks L2 for the line that holds `address`.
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

}  // namespace cu
}  // namespace peakline
