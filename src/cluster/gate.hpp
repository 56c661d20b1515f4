#pragma once

#include <array>
#include <cstddef>

namespace peakline::detail {

/// A place where ranks wait for each other: a round, a repeat, and a point among the cases. Gates
/// are opened in their order, so a rank that has no use for one need not come to it.
using Gate = std::array<std::size_t, 3>;

}  // namespace peakline::detail
