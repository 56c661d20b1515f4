#pragma once

#include <cstdint>
#include <peakline/arg_reduce.hpp>

#include "kernels/bits.hpp"

namespace peakline::detail {

/// A checked call with at least one element.
struct ArgReduceCall {
  ElementType type;
  Bytes input;
  Bytes value;
  Bytes index;
  ReduceOp op;  ///< `min` or `max`
};

/// Whether `a` wins over `b` wherever the two lie.
template <class T>
PEAKLINE_HOST_DEVICE constexpr bool is_better_minimum(T a, T b) {
  return a < b || (is_nan(a) && !is_nan(b));
}

/// Calls `visitor(input, value, index, reorder)`. The answer is the first element whose reordered
/// value has no better minimum.
template <class Visitor>
void visit_arg_reduce(const ArgReduceCall& call, const Visitor& visitor) {
  visit_order(call.type, call.op == ReduceOp::max, [&]<class T>(Reorder<T> reorder) {
    visitor(Span<const T>(call.input), Span<T>(call.value), Span<std::uint64_t>(call.index),
            reorder);
  });
}

struct OpenClShape;

void arg_reduce_cpu(Stream& stream, const ArgReduceCall& call);
void arg_reduce_cuda(Stream& stream, const ArgReduceCall& call);
void arg_reduce_opencl(Stream& stream, const ArgReduceCall& call, const OpenClShape& shape);

}  // namespace peakline::detail
