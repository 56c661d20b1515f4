#pragma once

#include <cstdint>
#include <peakline/detail/element.hpp>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>
#include <type_traits>

namespace peakline {

enum class ScanKind : std::uint8_t {
  inclusive,  ///< [3, 1, 4] gives [3, 4, 8]
  exclusive,  ///< [3, 1, 4] gives [0, 3, 4]
};

namespace detail {
void scan(Stream& stream, ElementType type, const Bytes& input, const Bytes& output, ScanKind kind);
void widening_scan(Stream& stream, ElementType input_type, ElementType output_type,
                   const Bytes& input, const Bytes& output, ScanKind kind);
}  // namespace detail

/// Writes the running sums of `input` to `output`, which has the same size. The two are the same
/// range or do not overlap. `T` is an integer of 8 to 64 bits, a float or a double.
///
/// Integer sums wrap. On one device, the same floats give the same bits.
template <detail::Element T>
void scan(Stream& stream, std::type_identity_t<Span<const T>> input, Span<T> output,
          ScanKind kind) {
  detail::scan(stream, detail::element_type_of<T>(), input.bytes(), output.bytes(), kind);
}

/// The running sums in a wider type of the same kind, such as those of `std::uint8_t`s in
/// `std::uint64_t`. The two ranges do not overlap.
template <class T, class Sum>
  requires detail::WidensTo<std::remove_const_t<T>, Sum>
void scan(Stream& stream, Span<T> input, Span<Sum> output, ScanKind kind) {
  detail::widening_scan(stream, detail::element_type_of<std::remove_const_t<T>>(),
                        detail::element_type_of<Sum>(), input.bytes(), output.bytes(), kind);
}

}  // namespace peakline
