#pragma once

// Default sizes come from one short list, so that any two runs share cases.

#include <peakline/benchmark/axis.hpp>

namespace peakline::suite {

/// The size of one array: 256 MiB, and the device's large size if that is more. The large size is
/// the first of 256 MiB, 1 GiB and 4 GiB that is eight times the cache, as far as memory allows.
[[nodiscard]] Axis bytes_axis();

/// 2^16 and 2^24, and as many 4-byte elements as make the large size, up to 2^28.
[[nodiscard]] Axis elements_axis();

}  // namespace peakline::suite
