#pragma once

#include <peakline/detail/tuned.hpp>
#include <peakline/span.hpp>
#include <string_view>

#include "kernels/element.hpp"

namespace peakline::detail {

/// For a kernel over one array.
[[nodiscard]] inline Tuned tuned_for(const Stream& stream, std::string_view kernel,
                                     ElementType type, const Bytes& input) {
  return {stream,
          {.kernel = kernel, .element_bytes = size_of(type), .size = input.size / size_of(type)}};
}

/// For a kernel whose shape sets the order in which it combines elements. Floats keep the built-in
/// shape, so that tuning never changes their bits. So do widening sums, which `tune` does not time.
[[nodiscard]] inline Tuned tuned_for_totals(const Stream& stream, std::string_view kernel,
                                            ElementType type, ElementType total_type,
                                            const Bytes& input) {
  const bool is_float = type == ElementType::f32 || type == ElementType::f64;
  return is_float || total_type != type ? Tuned() : tuned_for(stream, kernel, type, input);
}

}  // namespace peakline::detail
