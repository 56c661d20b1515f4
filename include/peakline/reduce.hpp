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
void widening_sum(Stream& stream, ElementType input_type, ElementType output_type,
                  const Bytes& input, const Bytes& output);
}  // namespace detail

/// Writes the sum, minimum or maximum of `input` to `output`, which holds one element and is not
/// part of `input`. `T` is an integer of 8 to 64 bits, a float or a double.
///
/// Integer sums wrap. A NaN anywhere gives NaN. An empty input gives 0, the type's largest value
/// or its lowest (infinities for floats). On one device, the same floats give the same bits.
template <detail::Element T>
void reduce(Stream& stream, std::type_identity_t<Span<const T>> input, Span<T> output,
            ReduceOp op = ReduceOp::sum) {
  detail::reduce(stream, detail::element_type_of<T>(), input.bytes(), output.bytes(), op);
}

/// The sum in a wider type of the same kind, such as that of `std::uint8_t`s in `std::uint64_t`.
template <class T, class Sum>
  requires detail::WidensTo<std::remove_const_t<T>, Sum>
void reduce(Stream& stream, Span<T> input, Span<Sum> output) {
  detail::widening_sum(stream, detail::element_type_of<std::remove_const_t<T>>(),
                       detail::element_type_of<Sum>(), input.bytes(), output.bytes());
}

}  // namespace peakline
