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
}

/// Writes the running sums of `input` to `output`, which has the same size. The two are the same
/// range or do not overlap. `T` is a 32- or 64-bit integer or float.
///
/// Integer sums wrap. On one device, the same floats give the same bits.
template <detail::Element T>
void scan(Stream& stream, std::type_identity_t<Span<const T>> input, Span<T> output,
          ScanKind kind) {
  detail::scan(stream, detail::element_type_of<T>(), input.bytes(), output.bytes(), kind);
}

}  // namespace peakline
