#pragma once

// How the blocks of a cluster fill each other's shared memory (sm_90 and later). Each store counts
// its bytes at the receiver, so a block waits for no more than its own points.

#include "kernels/cuda/instructions.cuh"
#include "kernels/fft/cuda/complex.cuh"

namespace peakline::detail::cuda_fft {

/// The first `Count` points of a block's shared memory, and a transaction barrier behind them.
template <class T, unsigned Count>
class Mailbox {
 public:
  __device__ Mailbox() : points_(shared_address(shared_points<T>())) {
    if (threadIdx.x == 0) {
      asm volatile(
          "mbarrier.init.shared::cta.b64 [%0], 1;"
          "fence.mbarrier_init.release.cluster;" ::"r"(points_ + bytes)
          : "memory");
    }
  }

  /// Each thread tells the cluster that it has read what the shared memory held. Without the fence,
  /// a read that is still queued can see what another block sends. A plain arrival would fence
  /// device memory too.
  __device__ void open() const {
    // Not in the constructor: racecheck sees `init` as the whole warp's, and wants a barrier first.
    if (threadIdx.x == 0) {
      asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(points_ + bytes),
                   "r"(bytes)
                   : "memory");
    }
#if CUDART_VERSION >= 12080
    asm volatile("fence.release.sync_restrict::shared::cta.cluster;" ::: "memory");
    __cluster_barrier_arrive_relaxed();
#else
    __cluster_barrier_arrive();
#endif
  }

  __device__ static void wait_until_all_are_open() { __cluster_barrier_wait(); }

  __device__ void send(unsigned block, unsigned slot, Complex<T> point) const {
    const unsigned start = address_in_block(points_, block);
    const unsigned to = start + slot * unsigned{sizeof(Complex<T>)};
    if constexpr (sizeof(T) == 4) {  // NOLINT(bugprone-branch-clone): the types differ
      asm volatile(
          "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v2.f32 [%0], {%1, %2}, "
          "[%3];" ::"r"(to),
          "f"(point.re), "f"(point.im), "r"(start + bytes));
    } else {
      asm volatile(
          "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v2.f64 [%0], {%1, %2}, "
          "[%3];" ::"r"(to),
          "d"(point.re), "d"(point.im), "r"(start + bytes));
    }
  }

  /// No block can leave before this returns, so no store finds its receiver gone.
  __device__ void wait_until_full() const {
    unsigned is_full = 0;   // NOLINT(misc-const-correctness): the assembly writes it
    while (is_full == 0) {  // NOLINT(bugprone-infinite-loop)
      asm volatile(
          "{ .reg .pred full;"
          "mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 full, [%1], 0;"
          "selp.u32 %0, 1, 0, full; }"
          : "=r"(is_full)
          : "r"(points_ + bytes)
          : "memory");
    }
  }

 private:
  static constexpr unsigned bytes = Count * sizeof(Complex<T>);

  unsigned points_;
};

}  // namespace peakline::detail::cuda_fft
