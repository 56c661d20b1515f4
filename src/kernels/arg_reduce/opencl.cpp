#include <cstdint>
#include <peakline/opencl.hpp>

#include "embedded/arg_reduce_source.hpp"
#include "kernels/arg_reduce/arg_reduce.hpp"
#include "kernels/opencl/tile.hpp"
#include "kernels/reduce/reduce.hpp"
#include "runtime/opencl/stream.hpp"

namespace peakline::detail {

/// A plain reduction of each tile; then one work group picks the best tile and searches it.
void arg_reduce_opencl(Stream& stream, const ArgReduceCall& call, const OpenClShape& shape) {
  const opencl::Kernel kernel(stream.device(), embedded::arg_reduce_source, "find_extreme",
                              tile_options(stream.device().info(), call.type, shape));
  const std::size_t tiles = shape.tiles_in(call.input.size);
  Bytes extremes = call.input;
  if (tiles > 1) {
    extremes = OpenClStream::of(stream).scratch<std::byte>(tiles * size_of(call.type)).bytes();
    reduce_tiles_opencl(stream, {call.type, call.type, call.input, extremes, call.op}, shape);
  }
  visit_element(call.type, [&]<class T>(T) {
    const Span<const T> input(call.input);
    kernel.launch(stream, {.groups = 1, .group_size = shape.group_size}, input,
                  std::uint64_t{input.size()}, Span<const T>(extremes),
                  static_cast<std::uint32_t>(tiles), int{call.op == ReduceOp::max},
                  Span<T>(call.value), Span<std::uint64_t>(call.index));
  });
}

}  // namespace peakline::detail
