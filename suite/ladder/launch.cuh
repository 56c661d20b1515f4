#pragma once

#include <peakline/cuda/runtime.cuh>

#include "ladder/steps.hpp"

namespace peakline::suite::ladder {

__device__ inline unsigned thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

/// Queues kernels on one stream, in blocks of one size.
struct Launcher {
  cudaStream_t stream;
  unsigned block;

  Launcher(Stream& on, const Job& job) : stream(cu::handle(on)), block(job.block) {}

  /// At least `threads` threads: the last block is filled up.
  template <class... Parameters, class... Arguments>
  void operator()(void (*kernel)(Parameters...), unsigned threads, Arguments... arguments) const {
    kernel<<<(threads + block - 1) / block, block, 0, stream>>>(arguments...);
    cu::check_launch("a step of the ladder");
  }
};

/// The best scan of scan.cu, for the steps that are built on one. `input` may be `output`.
void scan_tiles(const Launcher& launch, const Word* input, Word* output, unsigned count,
                Word* totals);

}  // namespace peakline::suite::ladder
