#pragma once

// The types that CUB and Thrust are compiled for. Each costs seconds an algorithm, so there is one
// of each width and kind, and PEAKLINE_FEW_PEER_TYPES leaves one in all.

#include <cstdint>
#include <limits>
#include <peakline/benchmark.hpp>
#include <type_traits>

#include "is_heap.hpp"

namespace peakline::suite {

#ifdef PEAKLINE_FEW_PEER_TYPES
using CubWideTypes = Types<std::int32_t>;
using CubTypes = CubWideTypes;
using CubSharedTypes = CubWideTypes;
using CubHeapTypes = CubWideTypes;
using ThrustTypes = CubWideTypes;
#else
using CubWideTypes = Types<std::int32_t, std::int64_t, float, double>;
using CubTypes = Types<std::int32_t, std::int64_t, float, double, std::int8_t, std::int16_t>;
/// For sums, where one kernel serves a signed type and its unsigned one.
using CubSharedTypes = ElementTypes;
using CubHeapTypes = HeapTypes;
/// Thrust wraps CUB, so a few types show what the wrapping costs.
using ThrustTypes = Types<std::int32_t, float>;
#endif

/// Both libraries are fastest with 32-bit offsets, and are compiled for those alone.
[[nodiscard]] inline std::int32_t peer_count(std::size_t count) {
  if (count > std::numeric_limits<std::int32_t>::max()) {
    throw Unsupported("this peer is built for fewer than 2^31 elements");
  }
  return static_cast<std::int32_t>(count);
}

/// The same integers as unsigned, whose sums have the same bits. Floats stay as they are.
template <class T>
[[nodiscard]] auto* as_unsigned(T* data) {
  if constexpr (std::is_integral_v<T>) {
    return reinterpret_cast<std::make_unsigned_t<T>*>(data);
  } else {
    return data;
  }
}

}  // namespace peakline::suite
