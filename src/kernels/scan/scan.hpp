#pragma once

#include <peakline/scan.hpp>

#include <peakline/detail/operators.hpp>
#include "kernels/element.hpp"
#include "kernels/sum_types.hpp"

namespace peakline::detail {

/// A checked call with at least one element.
struct ScanCall {
  ElementType type;
  ElementType sum_type;  ///< the output's: `type`, or a wider one
  Bytes input;
  Bytes output;
  bool inclusive;
};

/// Calls `visitor(input, output)` with spans of the types that `visit_sum_types` gives.
template <class Visitor>
void visit_any_scan(const ScanCall& call, const Visitor& visitor) {
  visit_sum_types(call.type, call.sum_type, [&]<class T, class Total>(T, Total) {
    visitor(Span<const T>(call.input), Span<Total>(call.output));
  });
}

struct OpenClShape;

void scan_cpu(Stream& stream, const ScanCall& call);
void scan_cuda(Stream& stream, const ScanCall& call);
void scan_opencl(Stream& stream, const ScanCall& call, const OpenClShape& shape);

}  // namespace peakline::detail
