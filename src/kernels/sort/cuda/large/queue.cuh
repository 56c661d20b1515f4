#pragma once

// These kernels start early, which hides part of the launch of one that has nothing to do.

#include <type_traits>

#include "kernels/cuda/instructions.cuh"
#include "runtime/cuda/launcher.hpp"

namespace peakline::detail::radix::large {

/// The kernel must call `follow_last_kernel` first.
template <class... Argument>
void queue(CudaStream& stream, void (*kernel)(Argument...), CudaGrid grid,
           const std::type_identity_t<Argument>&... arguments) {
  grid.start = GridStart::early;
  CudaLauncher("sort", stream.traits(), kernel).launch(stream.handle(), grid, arguments...);
}

}  // namespace peakline::detail::radix::large
