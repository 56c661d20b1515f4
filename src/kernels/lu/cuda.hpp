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

  /// The last rows and columns, up to this many, are factored by a relay where that suits.
  unsigned relay_rows = 2048;

  /// When no more than this is left, groups are narrow, since they take longer than their updates.
  std::size_t narrow_bytes = 200 << 20U;

  /// With no relay: when no more than this is left, each panel updates all of it, in about the next
  /// panel's time.
  std::size_t flat_bytes = 40 << 20U;

  /// How many columns are solved before their product starts: a multiple of 32.
  unsigned early_columns = 1024;
};

void lu_cuda(Stream& stream, const LuCall& call, const CudaLuShape& shape);

}  // namespace peakline::detail
