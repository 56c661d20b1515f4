#pragma once

#include <cstdint>
#include <peakline/copy.hpp>
#include <peakline/cuda/detail/compact_kernel.cuh>
#include <type_traits>

namespace peakline::cu {

/// Copies the elements for which `predicate(element)` holds to the start of `output`, in order, and
/// writes how many there are to `count`, which holds one element.
///
/// `output` is as long as `input`, and the same range or apart from it. It keeps what it held past
/// the count.
template <detail::DeviceValue T, class Predicate>
void compact(Stream& stream, std::type_identity_t<Span<const T>> input, Predicate predicate,
             Span<T> output, Span<std::uint64_t> count) {
  detail::require_cuda("compact", stream, {input.bytes(), output.bytes()});
  detail::require_output("compact", input.bytes(), input.size(), output.bytes(), output.size());
  detail::require_single("compact", stream, count.bytes(), sizeof(std::uint64_t),
                         {input.bytes(), output.bytes()});
  if (input.empty()) {
    fill_bytes(stream, count, 0);
  } else {
    detail::launch_compact(stream, input, detail::ByPredicate<Predicate>{predicate}, output, count);
  }
}

}  // namespace peakline::cu
