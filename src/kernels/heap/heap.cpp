#include "kernels/heap/heap.hpp"

#include "kernels/opencl/tile.hpp"
#include "kernels/tuned_for.hpp"
#include "runtime/arguments.hpp"
#include "runtime/build.hpp"

namespace peakline::detail {
namespace {

void run_heap(Stream& stream, const HeapCall& call) {
  const Device device = stream.device();
  if (device.backend() == Backend::cpu) {
    heap_cpu(stream, call);
  } else if (device.backend() == Backend::opencl) {
    const Tuned tuned = tuned_for(stream, "is_heap", call.type, call.input);
    heap_opencl(stream, call, shape_for(device.info(), tuned, Staging::none));
  } else if constexpr (built_with_cuda) {
    heap_cuda(stream, call);
  }
}

}  // namespace

void is_heap(Stream& stream, ElementType type, const Bytes& input, const Bytes& answer,
             HeapPredicate predicate) {
  require_on_stream("is_heap", stream, input);
  require_result("is_heap", stream, input, "answer", answer, sizeof(std::uint8_t));
  run_heap(stream, {type, null_if_empty(input), answer, predicate, false});
}

void is_heap_until(Stream& stream, ElementType type, const Bytes& input, const Bytes& length,
                   HeapPredicate predicate) {
  require_on_stream("is_heap_until", stream, input);
  require_result("is_heap_until", stream, input, "length", length, sizeof(std::uint64_t));
  run_heap(stream, {type, null_if_empty(input), length, predicate, true});
}

}  // namespace peakline::detail
