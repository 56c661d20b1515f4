#pragma once

// A factorisation is hundreds of short kernels, each of which needs the last one's results. From
// sm_90 on each starts while the last still runs, and waits for it on the GPU.

#include <cuda_runtime.h>

#include <cstdint>

#include "runtime/cuda/launcher.hpp"

namespace peakline::detail::lu_kernels {

/// A kernel that needs nothing of the last one can run beside it instead. One that runs after the
/// last also runs after all those that ran beside each other.
enum class Turn : std::uint8_t { after, beside };

/// Every kernel of a chain calls this before it touches global memory.
__device__ inline void begin_turn([[maybe_unused]] Turn turn = Turn::after) {
#if __CUDA_ARCH__ >= 900
  if (turn == Turn::after) {
    asm volatile("griddepcontrol.wait;" ::: "memory");
  } else {
    asm volatile("fence.acq_rel.gpu;" ::: "memory");
  }
  asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

/// The next kernel waits for this one alone, so this one must not end before the last.
__device__ inline void end_turn([[maybe_unused]] Turn turn) {
#if __CUDA_ARCH__ >= 900
  if (turn == Turn::beside && blockIdx.x == gridDim.x - 1) {
    asm volatile("griddepcontrol.wait;" ::: "memory");
  }
#endif
}

/// Numbers the blocks in the order in which they start, so that none waits for one that has not.
/// Earlier launches have left `count` at `drawn`.
template <class Count>
[[nodiscard]] __device__ unsigned draw_ticket(Count* count, Count drawn) {
  __shared__ unsigned ticket;
  if (threadIdx.x == 0) {
    ticket = static_cast<unsigned>(atomicAdd(count, 1) - drawn);
  }
  __syncthreads();
  return ticket;
}

class Chain {
 public:
  Chain(cudaStream_t stream, const CudaTraits& gpu) : stream_(stream), gpu_(gpu) {}

  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  [[nodiscard]] const CudaTraits& gpu() const { return gpu_; }
  [[nodiscard]] Chain on(cudaStream_t stream) const { return {stream, gpu_}; }

  template <class... Argument>
  [[nodiscard]] CudaLauncher<Argument...> launcher(void (*kernel)(Argument...)) const {
    return {"lu", gpu_, kernel};
  }

  template <class... Argument>
  void launch(void (*kernel)(Argument...), CudaGrid grid, const Argument&... arguments) const {
    grid.start = grid.start == GridStart::in_order ? GridStart::early : grid.start;
    launcher(kernel).launch(stream_, grid, arguments...);
  }

 private:
  cudaStream_t stream_;
  CudaTraits gpu_;
};

}  // namespace peakline::detail::lu_kernels
