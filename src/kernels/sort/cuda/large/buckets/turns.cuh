#pragma once

#include "kernels/sort/cuda/job.cuh"

namespace peakline::detail::radix::large {

/// A block's turns of a kernel's work, which it knows `Ahead` turns early. They are handed out by
/// ticket, so that all blocks work close together: neighbouring pieces share sectors and DRAM
/// pages.
template <unsigned Ahead>
class Turns {
 public:
  /// The whole block makes it, which takes a barrier. `tickets` starts as zero.
  __device__ explicit Turns(unsigned& tickets) : tickets_(tickets) {
    if (threadIdx.x <= Ahead) {
      known()[threadIdx.x] = blockIdx.x + threadIdx.x * gridDim.x;
    }
    __syncthreads();
  }

  /// The last is valid once the block has passed a barrier in this turn.
  __device__ unsigned operator[](unsigned ahead) const { return known()[(done_ + ahead) % ring]; }

  /// The block may do other work while the ticket is on the way.
  [[nodiscard]] __device__ unsigned draw() const {
    return threadIdx.x == 0 ? atomicAdd(&tickets_, 1U) : 0;
  }

  /// Once in each turn, after a barrier.
  __device__ void announce(unsigned drawn) const {
    if (threadIdx.x == 0) {
      known()[(done_ + Ahead + 1) % ring] = drawn + (Ahead + 1) * gridDim.x;
    }
  }

  __device__ void advance() { ++done_; }

 private:
  static constexpr unsigned ring = 4;
  static_assert(Ahead != 0 && Ahead + 1 < ring);

  __device__ static unsigned* known() {
    __shared__ unsigned turns[ring];
    return turns;
  }

  unsigned& tickets_;
  unsigned done_ = 0;
};

}  // namespace peakline::detail::radix::large
