#include "kernels/transform_reduce/transform_reduce.hpp"

#include <string_view>

#include "kernels/opencl/tile.hpp"
#include "kernels/tuned_for.hpp"
#include "runtime/arguments.hpp"
#include "runtime/build.hpp"

namespace peakline::detail {
namespace {

constexpr std::string_view transform_reduce_name = "transform_reduce";

void run_transform_reduce(Stream& stream, const TransformReduceCall& call) {
  require_on_stream(transform_reduce_name, stream, call.input);
  require_result(transform_reduce_name, stream, call.input, "output", call.output,
                 size_of(call.type));
  const Device device = stream.device();
  if (device.backend() == Backend::cpu) {
    transform_reduce_cpu(stream, call);
  } else if (device.backend() == Backend::opencl) {
    const Tuned tuned =
        tuned_for_totals(stream, "transform_reduce", call.type, call.type, call.input);
    transform_reduce_opencl(stream, call, shape_for(device.info(), tuned, Staging::none));
  } else if constexpr (built_with_cuda) {
    transform_reduce_cuda(stream, call);
  }
}

}  // namespace

void transform_reduce(Stream& stream, ElementType type, const Bytes& input, const Bytes& output,
                      Transform transform, ReduceOp op) {
  run_transform_reduce(stream, {type, null_if_empty(input), {}, output, transform, op});
}

void sum_of_products(Stream& stream, ElementType type, const Bytes& left, const Bytes& right,
                     const Bytes& output) {
  require_on_stream(transform_reduce_name, stream, right);
  require_same_count(transform_reduce_name, "left range", left.size / size_of(type), "right",
                     right.size / size_of(type));
  require_apart(transform_reduce_name, right, output);
  run_transform_reduce(stream, {type, null_if_empty(left), null_if_empty(right), output,
                                Transform::square, ReduceOp::sum});
}

}  // namespace peakline::detail
