#pragma once

#include <cstdint>
#include <peakline/detail/element.hpp>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>
#include <type_traits>

namespace peakline {

/// As C++'s operators: with a NaN, only `not_equal` holds.
enum class Compare : std::uint8_t { less, less_equal, greater, greater_equal, equal, not_equal };

namespace detail {
void compact_by_flags(Stream& stream, ElementType type, const Bytes& input, const Bytes& flags,
                      const Bytes& output, const Bytes& count);
void compact_by_comparison(Stream& stream, ElementType type, const Bytes& input, Compare compare,
                           const void* operand, const Bytes& output, const Bytes& count);
}  // namespace detail

/// Copies the elements whose flag is not zero to the start of `output`, in order, and writes how
/// many there are to `count`, which holds one element.
///
/// `flags` and `output` are as long as `input`. `output` is the same range as `input` or apart from
/// it; one that is apart keeps what it held past the count.
template <detail::Element T>
void compact(Stream& stream, std::type_identity_t<Span<const T>> input,
             Span<const std::uint8_t> flags, Span<T> output, Span<std::uint64_t> count) {
  detail::compact_by_flags(stream, detail::element_type_of<T>(), input.bytes(), flags.bytes(),
                           output.bytes(), count.bytes());
}

/// The same for the elements `x` for which `x compare operand` holds.
template <detail::Element T>
void compact(Stream& stream, std::type_identity_t<Span<const T>> input, Compare compare,
             std::type_identity_t<T> operand, Span<T> output, Span<std::uint64_t> count) {
  detail::compact_by_comparison(stream, detail::element_type_of<T>(), input.bytes(), compare,
                                &operand, output.bytes(), count.bytes());
}

}  // namespace peakline
