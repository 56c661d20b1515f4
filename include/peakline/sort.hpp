#pragma once

#include <cstddef>
#include <cstdint>
#include <peakline/detail/element.hpp>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>
#include <type_traits>

namespace peakline {

/// A NaN of either sign counts as larger than every number, so ascending order puts NaNs last.
enum class Order : std::uint8_t { ascending, descending };

namespace detail {

template <class V>
concept SortValue =
    std::is_trivially_copyable_v<V> && !std::is_const_v<V> && (sizeof(V) == 4 || sizeof(V) == 8);

void sort(Stream& stream, ElementType type, const Bytes& input, const Bytes& output, Order order);
void sort_pairs(Stream& stream, ElementType type, const Bytes& keys, const Bytes& values,
                std::size_t value_size, Order order);

}  // namespace detail

/// Writes `input` in order to `output`, which has the same size. The two are the same range or do
/// not overlap. `Key` is a 32- or 64-bit integer or float. Every key keeps its bits, and -0 counts
/// as less than +0.
///
/// Throws OutOfMemory, having changed nothing, if its scratch memory does not fit.
template <detail::WideElement Key>
void sort(Stream& stream, std::type_identity_t<Span<const Key>> input, Span<Key> output,
          Order order = Order::ascending) {
  detail::sort(stream, detail::element_type_of<Key>(), input.bytes(), output.bytes(), order);
}

/// The same, in place.
template <detail::WideElement Key>
void sort(Stream& stream, Span<Key> keys, Order order = Order::ascending) {
  peakline::sort<Key>(stream, keys, keys, order);
}

/// Sorts `keys` in place, and moves each value with its key. `Value` is any 4 or 8 bytes.
///
/// Equal keys keep their order in both directions. -0 equals +0, and every NaN equals every other.
template <detail::WideElement Key, detail::SortValue Value>
void sort_pairs(Stream& stream, Span<Key> keys, Span<Value> values,
                Order order = Order::ascending) {
  detail::sort_pairs(stream, detail::element_type_of<Key>(), keys.bytes(), values.bytes(),
                     sizeof(Value), order);
}

}  // namespace peakline
