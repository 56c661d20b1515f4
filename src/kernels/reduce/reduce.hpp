#pragma once

#include <peakline/reduce.hpp>

#include "kernels/element.hpp"
#include "kernels/operators.hpp"

namespace peakline::detail {

/// A checked call. The input may be empty.
struct ReduceCall {
  ElementType type;
  Bytes input;
  Bytes output;
  ReduceOp op;
};

/// Calls `visitor(input, output, op)` with typed spans and the operator as an object.
template <class Visitor>
void visit_reduce(const ReduceCall& call, const Visitor& visitor) {
  const auto visit = [&]<template <class> class Op, class T>(Op<T> op) {
    visitor(Span<const T>(call.input), Span<T>(call.output), op);
  };
  visit_wide_element(call.type, [&]<class T>(T) {
    switch (call.op) {
      case ReduceOp::sum: return visit(Sum<Wrapping<T>>{});
      case ReduceOp::min: return visit(Min<T>{});
      case ReduceOp::max: return visit(Max<T>{});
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
