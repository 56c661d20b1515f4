#include <peakline/opencl.hpp>

#include "embedded/scan_source.hpp"
#include "kernels/opencl/tile.hpp"
#include "kernels/reduce/reduce.hpp"
#include "kernels/scan/scan.hpp"
#include "runtime/opencl/stream.hpp"

namespace peakline::detail {
namespace {

/// The bytes of the tile sums of an array of `bytes`; a single tile needs none.
std::size_t sums_bytes(std::size_t bytes, ElementType type, const OpenClShape& shape) {
  const std::size_t tiles = shape.tiles_in(bytes);
  return tiles > 1 ? tiles * size_of(type) : 0;
}

/// The output's tiles, in terms of the input, which may be narrower.
OpenClShape input_shape_of(const ScanCall& call, OpenClShape shape) {
  shape.vector_bytes = shape.vector_bytes * size_of(call.type) / size_of(call.sum_type);
  return shape;
}

/// Reduce, scan the tile sums, then scan each tile. It reads the input twice, because OpenCL does
/// not promise that a work group which waits for another lets it run.
// NOLINTNEXTLINE(misc-no-recursion): each level is thousands of times smaller
void scan_level(Stream& stream, const ScanCall& call, const OpenClShape& shape,
                Span<std::byte> scratch) {
  const OpenClShape input_shape = input_shape_of(call, shape);
  const Bytes sums = scratch.subspan(0, sums_bytes(call.output.size, call.sum_type, shape)).bytes();
  if (sums.size != 0) {
    reduce_tiles_opencl(stream, {call.type, call.sum_type, call.input, sums, ReduceOp::sum},
                        input_shape);
    const std::size_t used = round_up(sums.size, shape.vector_bytes);
    scan_level(stream, {call.sum_type, call.sum_type, sums, sums, false}, shape,
               scratch.subspan(used, scratch.size() - used));
  }
  visit_any_scan(call, [&]<class T, class Total>(Span<const T> input, Span<Total> output) {
    const opencl::Kernel kernel(stream.device(), embedded::scan_source, "scan_tiles",
                                tile_options(stream.device().info(), element_type_of<T>(),
                                             element_type_of<Total>(), input_shape));
    kernel.launch(
        stream, {.groups = shape.tiles_in(call.output.size), .group_size = shape.group_size}, input,
        output, std::uint64_t{input.size()}, Span<const Total>(sums), int{call.inclusive});
  });
}

}  // namespace

void scan_opencl(Stream& stream, const ScanCall& call, const OpenClShape& shape) {
  std::size_t scratch_bytes = 0;
  for (std::size_t level = call.output.size; level != 0;) {
    level = sums_bytes(level, call.sum_type, shape);
    scratch_bytes += round_up(level, shape.vector_bytes);
  }
  scan_level(stream, call, shape, OpenClStream::of(stream).scratch<std::byte>(scratch_bytes));
}

}  // namespace peakline::detail
