#include "kernels/reduce/reduce.hpp"

#include "kernels/opencl/tile.hpp"
#include "kernels/tuned_for.hpp"
#include "runtime/arguments.hpp"
#include "runtime/build.hpp"

namespace peakline::detail {
namespace {

void run_reduce(Stream& stream, const ReduceCall& call) {
  require_on_stream("reduce", stream, call.input);
  require_result("reduce", stream, call.input, "output", call.output, size_of(call.result_type));
  const Device device = stream.device();
  if (device.backend() == Backend::cpu) {
    reduce_cpu(stream, call);
  } else if (device.backend() == Backend::opencl) {
    const Tuned tuned = tuned_for_totals(stream, "reduce", call.type, call.result_type, call.input);
    reduce_opencl(stream, call, shape_for(device.info(), tuned, Staging::none));
  } else if constexpr (built_with_cuda) {
    reduce_cuda(stream, call);
  }
}

}  // namespace

void reduce(Stream& stream, ElementType type, const Bytes& input, const Bytes& output,
            ReduceOp op) {
  run_reduce(stream, {type, type, null_if_empty(input), output, op});
}

void widening_sum(Stream& stream, ElementType input_type, ElementType output_type,
                  const Bytes& input, const Bytes& output) {
  run_reduce(stream, {input_type, output_type, null_if_empty(input), output, ReduceOp::sum});
}

}  // namespace peakline::detail
