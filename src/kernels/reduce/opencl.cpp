#include <cstdint>
#include <peakline/opencl.hpp>

#include "embedded/reduce_source.hpp"
#include "kernels/opencl/tile.hpp"
#include "kernels/reduce/reduce.hpp"
#include "runtime/opencl/stream.hpp"

namespace peakline::detail {

void reduce_tiles_opencl(Stream& stream, const ReduceCall& call, const OpenClShape& shape) {
  visit_any_reduce(
      call, [&]<class T, class Total, class Op>(Span<const T> input, Span<Total> output, Op) {
        const opencl::Kernel kernel(stream.device(), embedded::reduce_source, "reduce_tiles",
                                    tile_options(stream.device().info(), element_type_of<T>(),
                                                 element_type_of<Total>(), shape) +
                                        operator_option(call.op));
        kernel.launch(stream, {.groups = output.size(), .group_size = shape.group_size}, input,
                      std::uint64_t{input.size()}, Op::identity, output);
      });
}

void reduce_opencl(Stream& stream, const ReduceCall& call, const OpenClShape& shape) {
  // Each launch reduces the results of the one before, until one tile holds them all.
  const std::size_t element = size_of(call.result_type);
  const std::size_t first_level = shape.tiles_in(call.input.size) * element;
  const std::size_t second_level = round_up(first_level, shape.vector_bytes);
  const auto scratch = OpenClStream::of(stream).scratch<std::byte>(
      first_level > element ? second_level + shape.tiles_in(first_level) * element : 0);

  ReduceCall step = call;
  for (bool is_odd = true; shape.tiles_in(step.input.size) > 1; is_odd = !is_odd) {
    step.output =
        scratch.subspan(is_odd ? 0 : second_level, shape.tiles_in(step.input.size) * element)
            .bytes();
    reduce_tiles_opencl(stream, step, shape);
    step.input = step.output;
    step.type = call.result_type;
  }
  step.output = call.output;
  reduce_tiles_opencl(stream, step, shape);
}

}  // namespace peakline::detail
