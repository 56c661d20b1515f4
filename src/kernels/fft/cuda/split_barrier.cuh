#pragma once

// A barrier in shared memory at which a thread can arrive, do other work, and only then wait (sm_90
// and later).

#include <cstdint>

#include "kernels/cuda/instructions.cuh"

namespace peakline::detail::cuda_fft {

class SplitBarrier {
 public:
  /// By one thread, before a barrier of the block.
  __device__ void expect(unsigned threads) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(address()), "r"(threads) : "memory");
  }

  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(address()) : "memory");
  }

  /// `parity` is that of the barrier's earlier rounds.
  __device__ void wait(unsigned parity) const {
    asm volatile(
        "{ .reg .pred passed;"
        "again: mbarrier.try_wait.parity.shared.b64 passed, [%0], %1;"
        "@!passed bra again; }" ::"r"(address()),
        "r"(parity)
        : "memory");
  }

 private:
  [[nodiscard]] __device__ unsigned address() const { return shared_address(&state_); }

  std::uint64_t state_;
};

}  // namespace peakline::detail::cuda_fft
