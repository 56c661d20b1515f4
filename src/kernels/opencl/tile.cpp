#include "kernels/opencl/tile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <peakline/error.hpp>

#include <peakline/detail/operators.hpp>

namespace peakline::detail {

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
