#include <algorithm>
#include <array>
#include <peakline/opencl.hpp>

#include "embedded/reduce_source.hpp"
#include "kernels/opencl/tile.hpp"
#include "kernels/reduce/reduce.hpp"
#include "runtime/opencl/stream.hpp"

namespace peakline::detail {

void reduce_tiles_opencl(Stream& stream, const ReduceCall& call, const OpenClShape& shape) {
  constexpr std::array operators{" -DSUM", " -DMIN", " -DMAX"};
  const ElementType type = call.op == ReduceOp::sum ? wrapping_type(call.type) : call.type;
  const opencl::Kernel kernel(stream.device(), embedded::reduce_source, "reduce_tiles",
                              tile_options(stream.device().info(), type, shape) +
                                  operators.at(static_cast<std::size_t>(call.op)));
  visit_reduce(call, [&]<class Op>(auto input, auto output, Op) {
    kernel.launch(stream, {.groups = output.size(), .group_size = shape.group_size}, input,
                  std::uint64_t{input.size()}, Op::identity, output);
  });
}

void reduce_opencl(Stream& stream, const ReduceCall& call, const OpenClShape& shape) {
  // Each launch reduces the results of the one before, until one tile holds them all.
  const std::size_t element = size_of(call.type);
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
  }
  step.output = call.output;
  reduce_tiles_opencl(stream, step, shape);
}

}  // namespace peakline::detail
