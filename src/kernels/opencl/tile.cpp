#include "kernels/opencl/tile.hpp"

#include <fmt/format.h>

#include <array>
#include <peakline/error.hpp>

#include "kernels/operators.hpp"

namespace peakline::detail {

ElementType wrapping_type(ElementType type) {
  visit_element(type, [&]<class T>(T) { type = element_type_of<Wrapping<T>>(); });
  return type;
}

std::string tile_options(const DeviceInfo& device, ElementType type, const OpenClShape& shape) {
  if (type == ElementType::f64 && !device.has_f64) {
    throw Unsupported(fmt::format("{} has no f64", device.id));
  }
  constexpr std::array names{"int", "uint", "long", "ulong", "float", "double"};
  return fmt::format("-DT={} -DWIDTH={} -DGROUP_SIZE={} -DROWS={}",
                     names.at(static_cast<std::size_t>(type)), shape.vector_bytes / size_of(type),
                     shape.group_size, shape.rows);
}

}  // namespace peakline::detail
