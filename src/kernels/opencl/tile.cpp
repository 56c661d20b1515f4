#include "kernels/opencl/tile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <peakline/error.hpp>

#include <peakline/detail/operators.hpp>

namespace peakline::detail {

OpenClShape shape_for(const DeviceInfo& device, const Tuned& tuned, Staging staging) {
  if (device.is_cpu) {
    return {.group_size = cpu_shape.group_size,
            .rows = tuned.pick("rows", cpu_shape.rows, {256, 1024, 2048}),
            .vector_bytes = cpu_shape.vector_bytes};
  }
  return {.group_size = tuned.pick("group_size", gpu_shape.group_size, {64, 128, 256}),
          .rows = staging == Staging::local ? tuned.pick("rows", gpu_shape.rows, {3, 5, 7})
                                            : tuned.pick("rows", gpu_shape.rows, {2, 5, 8, 16}),
          .vector_bytes = gpu_shape.vector_bytes};
}

ElementType wrapping_type(ElementType type) {
  visit_element(type, [&]<class T>(T) { type = element_type_of<Wrapping<T>>(); });
  return type;
}

const char* opencl_name(ElementType type) {
  constexpr std::array names{"int",    "uint", "long",  "ulong", "float",
                             "double", "char", "uchar", "short", "ushort"};
  return names.at(static_cast<std::size_t>(type));
}

std::string tile_options(const DeviceInfo& device, ElementType stored, ElementType type,
                         const OpenClShape& shape) {
  if (type == ElementType::f64 && !device.has_f64) {
    throw Unsupported(fmt::format("{} has no f64", device.id));
  }
  // OpenCL's vectors end at 16 lanes; more rows keep the tile's size.
  const std::size_t lanes = shape.vector_bytes / size_of(stored);
  const std::size_t width = std::min<std::size_t>(lanes, 16);
  return fmt::format("-DSTORED={} -DT={} -DWIDTH={} -DGROUP_SIZE={} -DROWS={}", opencl_name(stored),
                     opencl_name(type), width, shape.group_size, shape.rows * (lanes / width));
}

const char* operator_option(ReduceOp op) {
  constexpr std::array options{" -DSUM", " -DMIN", " -DMAX"};
  return options.at(static_cast<std::size_t>(op));
}

}  // namespace peakline::detail
