#pragma once

#include <cstddef>
#include <cstdint>
#include <peakline/detail/element.hpp>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>
#include <type_traits>

namespace peakline {

enum class Extreme : std::uint8_t { largest, smallest };

struct TopKOptions {
  Extreme extreme = Extreme::largest;
  std::size_t rows = 1;  ///< the input is this many rows of one length, one after another
  bool sorted = false;   ///< best first, and equal values by index; else in no promised order
};

namespace detail {
void top_k(Stream& stream, ElementType type, const Bytes& input, std::size_t k, const Bytes& values,
           const Bytes& indices, const TopKOptions& options);
}

/// Writes the `k` largest or smallest elements of each row to `values`, and their places in the row
/// to `indices`. Both hold `rows * k` elements, apart from the input. `T` is a 32- or 64-bit
/// integer or float.
///
/// Elements compare as in `sort_pairs`, and a tie goes to the lowest index. Throws InvalidArgument
/// if a row has fewer than `k` elements.
template <detail::WideElement T>
void top_k(Stream& stream, std::type_identity_t<Span<const T>> input, std::size_t k, Span<T> values,
           Span<std::uint64_t> indices, const TopKOptions& options = {}) {
  detail::top_k(stream, detail::element_type_of<T>(), input.bytes(), k, values.bytes(),
                indices.bytes(), options);
}

}  // namespace peakline
