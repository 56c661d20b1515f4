#pragma once

// How the blocks of a cluster reach each other, from sm_90 on. No earlier GPU runs these.

#include <cstddef>
#include <cstdint>

#include "kernels/lu/cuda/view.cuh"

namespace peakline::detail::lu_kernels {

inline constexpr unsigned most_cluster_blocks = 16;

// The two halves of a barrier for all the cluster's threads, which also orders global memory.

__device__ inline void arrive_in_cluster() {
#if __CUDA_ARCH__ >= 900
  asm volatile("barrier.cluster.arrive.aligned;" ::: "memory");
#endif
}

__device__ inline void await_cluster() {
#if __CUDA_ARCH__ >= 900
  asm volatile("barrier.cluster.wait.aligned;" ::: "memory");
#endif
}

/// Counts the bytes that other blocks store into this one's shared memory, round by round.
class Arrivals {
 public:
  /// One thread calls it, before a barrier of the cluster.
  __device__ void reset() {
#if __CUDA_ARCH__ >= 900
    asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(address()) : "memory");
#endif
  }

  /// Stores `piece` in the twin of `place` that `block` has, and counts it there.
  __device__ void send([[maybe_unused]] unsigned block, [[maybe_unused]] const void* place,
                       [[maybe_unused]] uint4 piece) const {
#if __CUDA_ARCH__ >= 900
    asm volatile(
        "st.async.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 [%0], {%2, %3, %4, %5}, "
        "[%1];" ::"r"(address_in_block(shared_address(place), block)),
        "r"(address_in_block(address(), block)), "r"(piece.x), "r"(piece.y), "r"(piece.z),
        "r"(piece.w)
        : "memory");
#endif
  }

  /// One thread calls it in each round.
  __device__ void expect([[maybe_unused]] std::size_t bytes) {
#if __CUDA_ARCH__ >= 900
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(address()),
                 "r"(static_cast<unsigned>(bytes))
                 : "memory");
#endif
  }

  __device__ void await([[maybe_unused]] unsigned round) const {
#if __CUDA_ARCH__ >= 900
    asm volatile(
        "{ .reg .pred done;"
        "  again: mbarrier.try_wait.parity.shared.b64 done, [%0], %1;"
        "  @!done bra.uni again; }" ::"r"(address()),
        "r"(round % 2)
        : "memory");
#endif
  }

 private:
  [[nodiscard]] __device__ unsigned address() const { return shared_address(&state_); }

  std::uint64_t state_;
};

}  // namespace peakline::detail::lu_kernels
