#include <peakline/cuda/detail/heap_kernel.cuh>

#include "kernels/heap/heap.hpp"
#include "kernels/tuned_for.hpp"

namespace peakline::detail {
namespace {

template <class T>
struct ReorderedLess {
  Reorder<T> reorder;

  __device__ bool operator()(T parent, T child) const { return reorder(parent) < reorder(child); }
};

}  // namespace

void heap_cuda(Stream& stream, const HeapCall& call) {
  const Tuned tuned = tuned_for(stream, "is_heap", call.type, call.input);
  const HeapAnswer answer{
      .length = call.wants_length ? Span<std::uint64_t>(call.output).data() : nullptr,
      .is_heap = call.wants_length ? nullptr : Span<std::uint8_t>(call.output).data()};
  visit_heap(call, [&]<class T>(Span<const T> input, Reorder<T> reorder) {
    launch_heap(stream, input, ReorderedLess<T>{reorder}, answer, tuned);
  });
}

}  // namespace peakline::detail
