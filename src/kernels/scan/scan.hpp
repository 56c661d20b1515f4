#pragma once

#include <peakline/scan.hpp>

#include "kernels/element.hpp"
#include "kernels/operators.hpp"

namespace peakline::detail {

/// A checked call with at least one element.
struct ScanCall {
  ElementType type;
  Bytes input;
  Bytes output;
  bool inclusive;
};

/// Calls `visitor(input, output)` with spans of the type in which the sums are formed.
template <class Visitor>
void visit_scan(const ScanCall& call, const Visitor& visitor) {
  visit_wide_element(call.type, [&]<class T>(T) {
    visitor(Span<const Wrapping<T>>(call.input), Span<Wrapping<T>>(call.output));
  });
}

struct OpenClShape;

void scan_cpu(Stream& stream, const ScanCall& call);
void scan_cuda(Stream& stream, const ScanCall& call);
void scan_opencl(Stream& stream, const ScanCall& call, const OpenClShape& shape);

}  // namespace peakline::detail
