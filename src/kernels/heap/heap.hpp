#pragma once

#include <peakline/heap.hpp>

#include "kernels/bits.hpp"

namespace peakline::detail {

/// A checked call. The input may be empty.
struct HeapCall {
  ElementType type;
  Bytes input;
  Bytes output;
  HeapPredicate predicate;
  bool wants_length;  ///< the output is `is_heap_until`'s 64 bits, not `is_heap`'s byte
};

/// Calls `visitor(input, reorder)`. A child violates the heap if `reorder(parent) <
/// reorder(child)`.
template <class Visitor>
void visit_heap(const HeapCall& call, const Visitor& visitor) {
  visit_order(call.type, call.predicate == HeapPredicate::greater,
              [&]<class T>(Reorder<T> reorder) { visitor(Span<const T>(call.input), reorder); });
}

struct OpenClShape;

void heap_cpu(Stream& stream, const HeapCall& call);
void heap_cuda(Stream& stream, const HeapCall& call);
void heap_opencl(Stream& stream, const HeapCall& call, const OpenClShape& shape);

}  // namespace peakline::detail
