#pragma once

#include "kernels/sort/sort.hpp"
#include "kernels/tuned_for.hpp"

namespace peakline::detail {

[[nodiscard]] inline Tuned tuned_for(const Stream& stream, const SortCall& call) {
  return tuned_for(stream, "sort", call.type, call.input);
}

[[nodiscard]] inline Tuned tuned_for(const Stream& stream, const SortPairsCall& call) {
  return {stream,
          {.kernel = "sort_pairs",
           .element_bytes = size_of(call.type) + call.value_size,
           .size = call.count()}};
}

}  // namespace peakline::detail
