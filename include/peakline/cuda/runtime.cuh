#pragma once

#include <cuda_runtime.h>

#include <peakline/error.hpp>
#include <peakline/stream.hpp>
#include <string>

// Not `peakline::cuda`: after `using namespace peakline` that would clash with CCCL's `::cuda`.
namespace peakline::cu {

[[nodiscard]] inline cudaStream_t handle(const Stream& stream) {
  return static_cast<cudaStream_t>(stream.native());
}

/// Throws a failed status as one of Peakline's exceptions. `action` says what was being done.
/// Hidden, because each binary has a static CUDA runtime of its own: another binary's copy of this
/// function would read and clear the wrong runtime's last error.
[[gnu::visibility("hidden")]] inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) {
    return;
  }
  static_cast<void>(cudaGetLastError());  // or the next launch would report it again
  const std::string message = std::string(action) + ": " + cudaGetErrorString(status);
  if (status == cudaErrorMemoryAllocation) {
    throw OutOfMemory(message);
  }
  if (status == cudaErrorNoKernelImageForDevice) {
    throw Unsupported(message + "; build with this GPU in CMAKE_CUDA_ARCHITECTURES");
  }
  throw DeviceError(message);
}

/// Call it after a `<<<...>>>` launch.
[[gnu::visibility("hidden")]] inline void check_launch(const char* kernel) {
  check(cudaGetLastError(), kernel);
}

}  // namespace peakline::cu
