#pragma once

// These kernels start early, which hides part of the launch of one that has nothing to do.

#include <type_traits>

#include "runtime/cuda/launcher.hpp"

namespace peakline::detail::radix::large {

/// Each kernel calls it first.
__device__ inline void follow_last_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

template <class... Argument>
void queue(CudaStream& stream, void (*kernel)(Argument...), CudaGrid grid,
           const std::type_identity_t<Argument>&... arguments) {
  grid.start = GridStart::early;
  CudaLauncher("sort", stream.traits(), kernel).launch(stream.handle(), grid, arguments...);
}

}  // namespace peakline::detail::radix::large
