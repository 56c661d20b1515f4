#pragma once

#include "kernels/lu/lu.hpp"

namespace peakline::detail {

/// Factors each matrix within one warp or block, if they are of a size for that.
[[nodiscard]] bool try_lu_whole_cuda(Stream& stream, const LuCall& call);

}  // namespace peakline::detail
