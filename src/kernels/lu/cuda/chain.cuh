#pragma once

// A factorisation is hundreds of short kernels, each of which needs the last one's results. From
// sm_90 on each starts while the last still runs, and waits for it on the GPU.

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <peakline/cuda/runtime.cuh>

#include "runtime/cuda/stream.hpp"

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

struct Grid {
  std::size_t blocks = 1;
  std::size_t threads = 0;
  std::size_t shared_bytes = 0;
  std::size_t cluster_blocks = 1;
  bool runs_at_once = false;  ///< its blocks wait for each other
};

class Chain {
 public:
  /// `kernel` is any of those that will be launched.
  template <class Kernel>
  Chain(cudaStream_t stream, const CudaTraits& gpu, Kernel* kernel) : stream_(stream), gpu_(gpu) {
    cudaFuncAttributes attributes{};
    cu::check(cudaFuncGetAttributes(&attributes, kernel), "lu");
    has_sm_90_code_ = attributes.ptxVersion >= 90;
  }

  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  [[nodiscard]] const CudaTraits& gpu() const { return gpu_; }

  [[nodiscard]] Chain on(cudaStream_t stream) const {
    Chain other = *this;
    other.stream_ = stream;
    return other;
  }

  template <class... Argument>
  void launch(void (*kernel)(Argument...), const Grid& grid, const Argument&... arguments) const {
    cudaLaunchAttribute attributes[2]{};
    const cudaLaunchConfig_t config = configure(grid, attributes);
    cu::check(cudaLaunchKernelEx(&config, kernel, arguments...), "lu");
  }

  /// Whether the GPU, or this process's share of it, has room for such a cluster.
  template <class Kernel>
  [[nodiscard]] bool fits_cluster(Kernel* kernel, const Grid& grid) const {
    if (!has_sm_90_code_) {
      return false;
    }
    cu::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1),
              "lu");
    cudaLaunchAttribute attributes[2]{};
    const cudaLaunchConfig_t config = configure(grid, attributes);
    int clusters = 0;
    if (cudaOccupancyMaxActiveClusters(&clusters, kernel, &config) != cudaSuccess) {
      static_cast<void>(cudaGetLastError());  // the size is refused, which is an answer
    }
    return clusters > 0;
  }

 private:
  [[nodiscard]] cudaLaunchConfig_t configure(const Grid& grid,
                                             cudaLaunchAttribute (&attributes)[2]) const {
    if (grid.blocks > std::numeric_limits<int>::max()) {
      throw Unsupported("lu: the batch is too large for one call on CUDA; split it");
    }
    unsigned count = 0;
    if (grid.runs_at_once) {
      attributes[count].id = cudaLaunchAttributeCooperative;
      attributes[count++].val.cooperative = 1;
    } else if (has_sm_90_code_) {
      attributes[count].id = cudaLaunchAttributeProgrammaticStreamSerialization;
      attributes[count++].val.programmaticStreamSerializationAllowed = 1;
    }
    if (grid.cluster_blocks > 1) {
      attributes[count].id = cudaLaunchAttributeClusterDimension;
      attributes[count++].val.clusterDim = {static_cast<unsigned>(grid.cluster_blocks), 1, 1};
    }
    return {.gridDim = dim3(static_cast<unsigned>(grid.blocks)),
            .blockDim = dim3(static_cast<unsigned>(grid.threads)),
            .dynamicSmemBytes = grid.shared_bytes,
            .stream = stream_,
            .attrs = attributes,
            .numAttrs = count};
  }

  cudaStream_t stream_;
  CudaTraits gpu_;
  bool has_sm_90_code_ = false;  ///< a new GPU can be running code compiled for an old one
};

}  // namespace peakline::detail::lu_kernels
