#pragma once

#include <peakline/cuda/detail/reduce_kernel.cuh>
#include <peakline/cuda/operators.cuh>
#include <type_traits>

namespace peakline::cu {

/// Writes the results of `transform(element)`, combined in order by `op`, to `output`, which holds
/// one element and is not part of `input`. `op` must leave any value unchanged with `identity`,
/// which is the result for an empty input.
template <class In, detail::DeviceValue T, class Transform, class Op>
  requires detail::DeviceValue<In>
void transform_reduce(Stream& stream, Span<In> input, Span<T> output, Transform transform, Op op,
                      const std::type_identity_t<T>& identity) {
  detail::require_cuda("reduce", stream, {input.bytes()});
  detail::require_single("reduce", stream, output.bytes(), sizeof(T), {input.bytes()});
  detail::launch_transform_reduce(stream, {}, output, transform, op, identity,
                                  Span<const In>(input));
}

/// The same for the elements themselves.
template <detail::DeviceValue T, class Op>
void reduce(Stream& stream, std::type_identity_t<Span<const T>> input, Span<T> output, Op op,
            const std::type_identity_t<T>& identity) {
  cu::transform_reduce(stream, input, output, detail::Unchanged{}, op, identity);
}

}  // namespace peakline::cu
