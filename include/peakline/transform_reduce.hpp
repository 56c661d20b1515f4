#pragma once

#include <cstdint>
#include <peakline/detail/element.hpp>
#include <peakline/reduce.hpp>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>
#include <type_traits>

namespace peakline {

/// Integer results wrap.
enum class Transform : std::uint8_t { square, absolute };

namespace detail {
void transform_reduce(Stream& stream, ElementType type, const Bytes& input, const Bytes& output,
                      Transform transform, ReduceOp op);
void sum_of_products(Stream& stream, ElementType type, const Bytes& left, const Bytes& right,
                     const Bytes& output);
}  // namespace detail

/// `reduce` of the transformed elements, in one pass. `T` is a 32- or 64-bit integer or float.
template <detail::WideElement T>
void transform_reduce(Stream& stream, std::type_identity_t<Span<const T>> input, Span<T> output,
                      Transform transform, ReduceOp op = ReduceOp::sum) {
  detail::transform_reduce(stream, detail::element_type_of<T>(), input.bytes(), output.bytes(),
                           transform, op);
}

/// The sum of `left[i] * right[i]`, as `std::transform_reduce` gives for two ranges of one size.
template <detail::WideElement T>
void transform_reduce(Stream& stream, std::type_identity_t<Span<const T>> left,
                      std::type_identity_t<Span<const T>> right, Span<T> output) {
  detail::sum_of_products(stream, detail::element_type_of<T>(), left.bytes(), right.bytes(),
                          output.bytes());
}

}  // namespace peakline
