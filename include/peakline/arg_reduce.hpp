#pragma once

#include <cstdint>
#include <peakline/detail/element.hpp>
#include <peakline/reduce.hpp>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>
#include <type_traits>

namespace peakline {

namespace detail {
void arg_reduce(Stream& stream, ElementType type, const Bytes& input, const Bytes& value,
                const Bytes& index, ReduceOp op);
}

/// Writes the least element of `input` to `value` and its place to `index`; each holds one element.
///
/// A tie goes to the lowest index, and -0 ties with +0. The first NaN wins, as in NumPy. An empty
/// input throws InvalidArgument.
template <detail::Element T>
void arg_min(Stream& stream, std::type_identity_t<Span<const T>> input, Span<T> value,
             Span<std::uint64_t> index) {
  detail::arg_reduce(stream, detail::element_type_of<T>(), input.bytes(), value.bytes(),
                     index.bytes(), ReduceOp::min);
}

/// The same for the greatest element.
template <detail::Element T>
void arg_max(Stream& stream, std::type_identity_t<Span<const T>> input, Span<T> value,
             Span<std::uint64_t> index) {
  detail::arg_reduce(stream, detail::element_type_of<T>(), input.bytes(), value.bytes(),
                     index.bytes(), ReduceOp::max);
}

}  // namespace peakline
