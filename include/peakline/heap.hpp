#pragma once

#include <cstdint>
#include <peakline/detail/element.hpp>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>
#include <type_traits>

namespace peakline {

/// The predicate of `std::is_heap`: no parent may be this to its child. `less` makes a max-heap.
enum class HeapPredicate : std::uint8_t { less, greater };

namespace detail {
void is_heap(Stream& stream, ElementType type, const Bytes& input, const Bytes& answer,
             HeapPredicate predicate);
void is_heap_until(Stream& stream, ElementType type, const Bytes& input, const Bytes& length,
                   HeapPredicate predicate);
}  // namespace detail

/// Writes 1 to `answer`, which holds one element, if `input` is a binary heap, and 0 if not.
/// It stops reading soon after a violation.
template <class T>
  requires detail::Element<std::remove_const_t<T>>
void is_heap(Stream& stream, Span<T> input, Span<std::uint8_t> answer,
             HeapPredicate predicate = HeapPredicate::less) {
  detail::is_heap(stream, detail::element_type_of<std::remove_const_t<T>>(), input.bytes(),
                  answer.bytes(), predicate);
}

/// Writes the index of the first child that violates the heap, or the size if none does.
template <class T>
  requires detail::Element<std::remove_const_t<T>>
void is_heap_until(Stream& stream, Span<T> input, Span<std::uint64_t> length,
                   HeapPredicate predicate = HeapPredicate::less) {
  detail::is_heap_until(stream, detail::element_type_of<std::remove_const_t<T>>(), input.bytes(),
                        length.bytes(), predicate);
}

}  // namespace peakline
