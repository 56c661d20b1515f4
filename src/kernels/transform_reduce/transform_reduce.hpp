#pragma once

#include <cmath>
#include <peakline/transform_reduce.hpp>
#include <type_traits>

#include "kernels/bits.hpp"

namespace peakline::detail {

/// A checked call. The input may be empty.
struct TransformReduceCall {
  ElementType type;
  Bytes input;
  Bytes factors;  ///< for a sum of products, as long as `input`; else empty
  Bytes output;
  Transform transform;  ///< `square` with `factors`
  ReduceOp op;

  [[nodiscard]] bool has_factors() const { return factors.size != 0; }
};

template <class T>
PEAKLINE_HOST_DEVICE constexpr T wrapping_product(T a, T b) {
  return static_cast<T>(static_cast<Wrapping<T>>(a) * static_cast<Wrapping<T>>(b));
}

/// Either transform, chosen at run time so that they share a kernel.
template <class T>
struct Transformer {
  bool squares;
  bool is_signed;  ///< of the caller's type: a sum sees integers as unsigned

  PEAKLINE_HOST_DEVICE T operator()(T value) const {
    if (squares) {
      return wrapping_product(value, value);
    }
    if constexpr (std::is_floating_point_v<T>) {
      return std::fabs(value);
    } else {
      const auto bits = static_cast<BitsOf<T>>(value);
      return static_cast<T>(is_signed && bits >= sign_bit<T> ? 0 - bits : bits);
    }
  }
};

/// Calls `visitor(input, output, transformer, op)`, for a call without factors.
template <class Visitor>
void visit_transform_reduce(const TransformReduceCall& call, const Visitor& visitor) {
  const auto visit = [&]<template <class> class Op, class T>(Op<T> op, bool is_signed) {
    visitor(Span<const T>(call.input), Span<T>(call.output),
            Transformer<T>{call.transform == Transform::square, is_signed}, op);
  };
  visit_wide_element(call.type, [&]<class T>(T) {
    switch (call.op) {
      case ReduceOp::sum: return visit(Sum<Wrapping<T>>{}, std::is_signed_v<T>);
      case ReduceOp::min: return visit(Min<T>{}, std::is_signed_v<T>);
      case ReduceOp::max: return visit(Max<T>{}, std::is_signed_v<T>);
    }
  });
}

/// Calls `visitor(input, factors, output)` with the type that is summed, for a call with factors.
template <class Visitor>
void visit_sum_of_products(const TransformReduceCall& call, const Visitor& visitor) {
  visit_wide_element(call.type, [&]<class T>(T) {
    using Total = Wrapping<T>;
    visitor(Span<const Total>(call.input), Span<const Total>(call.factors),
            Span<Total>(call.output));
  });
}

struct OpenClShape;

void transform_reduce_cpu(Stream& stream, const TransformReduceCall& call);
void transform_reduce_cuda(Stream& stream, const TransformReduceCall& call);
void transform_reduce_opencl(Stream& stream, const TransformReduceCall& call,
                             const OpenClShape& shape);

}  // namespace peakline::detail
