#include <fmt/format.h>

#include <cstdint>
#include <peakline/opencl.hpp>

#include "embedded/transform_reduce_source.hpp"
#include "kernels/opencl/tile.hpp"
#include "kernels/reduce/reduce.hpp"
#include "kernels/transform_reduce/transform_reduce.hpp"
#include "runtime/arguments.hpp"
#include "runtime/opencl/stream.hpp"

namespace peakline::detail {
namespace {

/// As in transform_reduce.cl.
enum class Term : std::uint8_t { unchanged, magnitude, square, product };

template <class T>
Term term_of(const TransformReduceCall& call, Transformer<T> transformer) {
  if (transformer.squares) {
    return call.has_factors() ? Term::product : Term::square;
  }
  return transformer.is_signed ? Term::magnitude : Term::unchanged;
}

void transform_tiles(Stream& stream, const TransformReduceCall& call, const OpenClShape& shape) {
  visit_transform_reduce(call, [&]<class T, class Op>(Span<const T> input, Span<T> results,
                                                      Transformer<T> transformer, Op) {
    const opencl::Kernel kernel(
        stream.device(), embedded::transform_reduce_source, "transform_tiles",
        fmt::format("{}{} -DWRAPPING={} -DSIGNED={}{}",
                    tile_options(stream.device().info(), element_type_of<T>(), shape),
                    operator_option(call.op), opencl_name(wrapping_type(call.type)),
                    sizeof(T) == 4 ? "int" : "long",
                    std::is_floating_point_v<T> ? " -DFLOATING" : ""));
    kernel.launch(stream, {.groups = results.size(), .group_size = shape.group_size}, input,
                  call.has_factors() ? Span<const T>(call.factors) : input,
                  std::uint64_t{input.size()}, static_cast<int>(term_of(call, transformer)),
                  Op::identity, results);
  });
}

}  // namespace

void transform_reduce_opencl(Stream& stream, const TransformReduceCall& call,
                             const OpenClShape& shape) {
  const std::size_t tiles = shape.tiles_in(call.input.size);
  if (tiles == 1) {
    transform_tiles(stream, call, shape);
    return;
  }
  TransformReduceCall step = call;
  step.output = null_if_empty(
      OpenClStream::of(stream).outer_scratch<std::byte>(tiles * size_of(call.type)).bytes());
  transform_tiles(stream, step, shape);
  reduce_opencl(stream, {call.type, call.type, step.output, call.output, call.op}, shape);
}

}  // namespace peakline::detail
