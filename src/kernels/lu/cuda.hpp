#pragma once

#include <cstddef>

#include "kernels/lu/lu.hpp"

namespace peakline::detail {

/// Which design serves which size. Chosen on an H100; tests shrink them to reach each design.
struct CudaLuShape {
  /// The tallest panels that one block, one cluster and all of the GPU take, as far as they can.
  unsigned block_rows = 512;
  unsigned cluster_rows = 8192;
  unsigned grid_rows = ~0U;

  /// When no more than this is left, each panel updates all of it, in about the next panel's time.
  std::size_t flat_bytes = 64 << 20U;
};

void lu_cuda(Stream& stream, const LuCall& call, const CudaLuShape& shape);

}  // namespace peakline::detail
