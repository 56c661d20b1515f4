#include "kernels/reduce/reduce.hpp"

#include <fmt/format.h>

#include <peakline/error.hpp>

#include "kernels/opencl/tile.hpp"
#include "runtime/arguments.hpp"
#include "runtime/build.hpp"

namespace peakline::detail {

void reduce(Stream& stream, ElementType type, const Bytes& input, const Bytes& output,
            ReduceOp op) {
  require_on_stream("reduce", stream, input);
  require_on_stream("reduce", stream, output);
  if (output.size != size_of(type)) {
    throw InvalidArgument(fmt::format("reduce: the output must hold one element, not {}",
                                      output.size / size_of(type)));
  }
  require_apart("reduce", input, output);
  const Device device = stream.device();
  // An empty span belongs to no back end in particular.
  const ReduceCall call{
      .type = type, .input = input.size == 0 ? Bytes{} : input, .output = output, .op = op};
  if (device.backend() == Backend::cpu) {
    reduce_cpu(stream, call);
  } else if (device.backend() == Backend::opencl) {
    reduce_opencl(stream, call, shape_for(device.info()));
  } else if constexpr (built_with_cuda) {
    reduce_cuda(stream, call);
  }
}

}  // namespace peakline::detail
