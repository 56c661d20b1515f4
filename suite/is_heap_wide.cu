// The library's calls stop at 64 bits, so the 128-bit heap goes through the template.

#include <peakline/cuda/heap.cuh>

#include "is_heap.hpp"
#include "suite.hpp"

namespace peakline::suite {
namespace {

struct WideGreater {
  __device__ bool operator()(Int128::Element a, Int128::Element b) const { return a > b; }
};

}  // namespace

void implement_wide_heap_cuda(Registry& registry) {
  registry.implement<IsHeap<Int128>>(ours(Backend::cuda), [](IsHeap<Int128>& job, Stream& stream) {
    if (job.has_predicate) {
      cu::is_heap_until(stream, job.input, job.length, WideGreater{});
    } else {
      cu::is_heap_until(stream, job.input, job.length);
    }
  });
}

}  // namespace peakline::suite
