#pragma once

#include <cstdint>
#include <peakline/cuda/detail/heap_kernel.cuh>

namespace peakline {

namespace detail {
struct OperatorLess {
  template <class T>
  __device__ bool operator()(const T& a, const T& b) const {
    return a < b;
  }
};
}  // namespace detail

namespace cu {

/// Writes 1 to `answer`, which holds one element, if `less(parent, child)` holds nowhere in
/// `input`, and else 0. It stops reading soon after it finds a violation.
template <detail::DeviceValue T, class Less = detail::OperatorLess>
void is_heap(Stream& stream, Span<T> input, Span<std::uint8_t> answer, Less less = {}) {
  detail::require_cuda("is_heap", stream, {input.bytes()});
  detail::require_single("is_heap", stream, answer.bytes(), 1, {input.bytes()});
  detail::launch_heap(stream, Span<const T>(input), less,
                      {.length = nullptr, .is_heap = answer.data()});
}

/// Writes the index of the first child that violates the heap, or the size if none does.
template <detail::DeviceValue T, class Less = detail::OperatorLess>
void is_heap_until(Stream& stream, Span<T> input, Span<std::uint64_t> length, Less less = {}) {
  detail::require_cuda("is_heap_until", stream, {input.bytes()});
  detail::require_single("is_heap_until", stream, length.bytes(), sizeof(std::uint64_t),
                         {input.bytes()});
  detail::launch_heap(stream, Span<const T>(input), less,
                      {.length = length.data(), .is_heap = nullptr});
}

}  // namespace cu
}  // namespace peakline
