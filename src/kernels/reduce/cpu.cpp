#include <algorithm>
#include <peakline/cpu.hpp>

#include "kernels/reduce/reduce.hpp"
#include "runtime/cpu/stream.hpp"
#include "support/arithmetic.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/reduce/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/vector_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {
namespace {

/// Fixed chunks, not one a thread, so that a float sum does not depend on the thread count.
constexpr std::size_t chunk_bytes = std::size_t{256} << 10U;

template <class T, class Op>
T reduce_chunks(CpuStream& stream, const T* data, std::size_t count, Op op) {
  constexpr std::size_t chunk = chunk_bytes / sizeof(T);
  if (count <= 2 * chunk) {  // waking a thread takes longer than this
    return reduce_range(data, count, op);
  }
  const std::size_t chunks = divide_up(count, chunk);
  T* results = stream.scratch<T>(chunks);
  cpu::parallel_for(chunks, [&](std::size_t first, std::size_t last) {
    for (std::size_t index = first; index < last; ++index) {
      results[index] =
          reduce_range(data + index * chunk, std::min(chunk, count - index * chunk), op);
    }
  });
  return reduce_range(results, chunks, op);
}

}  // namespace

void reduce_on_target(CpuStream& stream, const ReduceCall& call) {
  visit_reduce(call, [&](auto input, auto output, auto op) {
    *output.data() = reduce_chunks(stream, input.data(), input.size(), op);
  });
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::detail {

HWY_EXPORT(reduce_on_target);

void reduce_cpu(Stream& stream, const ReduceCall& call) {
  HWY_DYNAMIC_DISPATCH(reduce_on_target)(CpuStream::of(stream), call);
}

}  // namespace peakline::detail
#endif
