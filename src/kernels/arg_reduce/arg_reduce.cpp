#include "kernels/arg_reduce/arg_reduce.hpp"

#include <peakline/error.hpp>
#include <string>
#include <string_view>

#include "kernels/opencl/tile.hpp"
#include "kernels/tuned_for.hpp"
#include "runtime/arguments.hpp"
#include "runtime/build.hpp"

namespace peakline::detail {

void arg_reduce(Stream& stream, ElementType type, const Bytes& input, const Bytes& value,
                const Bytes& index, ReduceOp op) {
  const std::string_view name = op == ReduceOp::min ? "arg_min" : "arg_max";
  if (input.size == 0) {
    throw InvalidArgument(std::string(name) + ": the input is empty, so no index is the answer");
  }
  require_on_stream(name, stream, input);
  require_result(name, stream, input, "value", value, size_of(type));
  require_result(name, stream, input, "index", index, sizeof(std::uint64_t));
  require_apart(name, "value", value, "index", index);
  const ArgReduceCall call{type, input, value, index, op};
  const Device device = stream.device();
  if (device.backend() == Backend::cpu) {
    arg_reduce_cpu(stream, call);
  } else if (device.backend() == Backend::opencl) {
    const Tuned tuned = tuned_for(stream, "arg_reduce", call.type, call.input);
    arg_reduce_opencl(stream, call, shape_for(device.info(), tuned, Staging::none));
  } else if constexpr (built_with_cuda) {
    arg_reduce_cuda(stream, call);
  }
}

}  // namespace peakline::detail
