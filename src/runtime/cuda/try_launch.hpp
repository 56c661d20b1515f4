#pragma once

#include "runtime/cuda/launcher.hpp"

namespace peakline::detail {

/// For blocks that must run at once, where the caller has another way. Tells whether it launched.
template <class... Argument>
[[nodiscard]] bool try_launch(const CudaLauncher<Argument...>& launcher, cudaStream_t stream,
                              const CudaGrid& grid,
                              const std::type_identity_t<Argument>&... arguments) {
  try {
    launcher.launch(stream, grid, arguments...);
  } catch (const DeviceError&) {
    // A stream may have too few of the multiprocessors, as in a green context. Any other fault
    // stops the other way too.
    return false;
  }
  return true;
}

}  // namespace peakline::detail
