#include "kernels/reduce/reduce.hpp"
#include "runtime/cpu/stream.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/reduce/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/reduce_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {

void reduce_on_target(CpuStream& stream, const ReduceCall& call) {
  visit_any_reduce(
      call, [&]<class T, class Total>(Span<const T> input, Span<Total> output, auto op) {
        *output.data() = reduce_all(stream, Elements<Total, T>{input.data()}, input.size(), op);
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
