#pragma once

#include <cstdint>
#include <peakline/detail/element.hpp>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>
#include <type_traits>

namespace peakline {

enum class ReduceOp : std::uint8_t { sum, min, max };

namespace detail {
void reduce(Stream& stream, ElementType type, const Bytes& input, const Bytes& output, ReduceOp op);
}

/// Writes the sum, minimum or maximum of `input` to `output`, which holds one element and is not
/// part of `input`. `T` is a 32- or 64-bit integer or float.
///
/// Integer sums wrap. A NaN anywhere gives NaN. An empty input gives 0, the type's largest value
/// or its lowest (infinities for floats). On one device, the same floats give the same bits.
template <detail::Element T>
void reduce(Stream& stream, std::type_identity_t<Span<const T>> input, Span<T> output,
            ReduceOp op = ReduceOp::sum) {
  detail::reduce(stream, detail::element_type_of<T>(), input.bytes(), output.bytes(), op);
}

}  // namespace peakline
