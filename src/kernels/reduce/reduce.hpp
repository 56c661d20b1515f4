#pragma once

#include <peakline/reduce.hpp>

#include <peakline/detail/operators.hpp>
#include "kernels/element.hpp"
#include "kernels/sum_types.hpp"

namespace peakline::detail {

/// A checked call. The input may be empty.
struct ReduceCall {
  ElementType type;
  ElementType result_type;  ///< `type`, or for a sum a wider one
  Bytes input;
  Bytes output;
  ReduceOp op;
};

/// Calls `visitor(input, output, op)` with typed spans and the operator of the output's type. A
/// sum has the types that `visit_sum_types` gives.
template <class Visitor>
void visit_any_reduce(const ReduceCall& call, const Visitor& visitor) {
  if (call.op == ReduceOp::sum) {
    visit_sum_types(call.type, call.result_type, [&]<class T, class Total>(T, Total) {
      visitor(Span<const T>(call.input), Span<Total>(call.output), Sum<Total>{});
    });
    return;
  }
  visit_element(call.type, [&]<class T>(T) {
    if (call.op == ReduceOp::min) {
      visitor(Span<const T>(call.input), Span<T>(call.output), Min<T>{});
    } else {
      visitor(Span<const T>(call.input), Span<T>(call.output), Max<T>{});
    }
  });
}

struct OpenClShape;

void reduce_cpu(Stream& stream, const ReduceCall& call);
void reduce_cuda(Stream& stream, const ReduceCall& call);
void reduce_opencl(Stream& stream, const ReduceCall& call, const OpenClShape& shape);

/// One launch that writes the result of each tile of the input, for calls that build on it.
void reduce_tiles_opencl(Stream& stream, const ReduceCall& call, const OpenClShape& shape);

}  // namespace peakline::detail
