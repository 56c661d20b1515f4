#pragma once

#include <peakline/detail/tuned.hpp>

#include "kernels/element.hpp"
#include "kernels/top_k/top_k.hpp"

namespace peakline::detail {

/// Shapes are saved whatever `k` is, so one far above the benchmark's keeps the built-in shape.
[[nodiscard]] inline Tuned tuned_for(const Stream& stream, const TopKCall& call) {
  constexpr std::size_t largest_tuned_k = 4096;
  if (call.k > largest_tuned_k) {
    return {};
  }
  return {stream,
          {.kernel = "top_k",
           .element_bytes = size_of(call.type),
           .size = call.length,
           .batch = call.rows}};
}

}  // namespace peakline::detail
