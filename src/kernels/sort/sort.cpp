#include "kernels/sort/sort.hpp"

#include <fmt/format.h>

#include <peakline/error.hpp>

#include "kernels/sort/opencl.hpp"
#include "kernels/sort/tuned.hpp"
#include "runtime/arguments.hpp"
#include "runtime/build.hpp"

namespace peakline::detail {

void sort(Stream& stream, ElementType type, const Bytes& input, const Bytes& output, Order order) {
  require_on_stream("sort", stream, input);
  require_on_stream("sort", stream, output);
  require_same_size("sort", input.size, output.size);
  require_same_or_apart("sort", input, output);
  if (input.size == 0) {
    return;
  }
  const SortCall call{.type = type, .input = input, .output = output, .order = order};
  const Device device = stream.device();
  if (device.backend() == Backend::cpu) {
    sort_cpu(stream, call);
  } else if (device.backend() == Backend::opencl) {
    sort_opencl(stream, call, radix_shape_for(device.info(), tuned_for(stream, call)));
  } else if constexpr (built_with_cuda) {
    sort_cuda(stream, call);
  }
}

void sort_pairs(Stream& stream, ElementType type, const Bytes& keys, const Bytes& values,
                std::size_t value_size, Order order) {
  require_on_stream("sort_pairs", stream, keys);
  require_on_stream("sort_pairs", stream, values);
  const SortPairsCall call{
      .type = type, .keys = keys, .values = values, .value_size = value_size, .order = order};
  if (call.count() != values.size / value_size) {
    throw InvalidArgument(fmt::format("sort_pairs: there are {} keys and {} values", call.count(),
                                      values.size / value_size));
  }
  require_apart("sort_pairs (keys and values)", keys, values);
  if (call.count() < 2) {
    return;
  }
  const Device device = stream.device();
  if (device.backend() == Backend::cpu) {
    sort_pairs_cpu(stream, call);
  } else if (device.backend() == Backend::opencl) {
    sort_pairs_opencl(stream, call, radix_shape_for(device.info(), tuned_for(stream, call)));
  } else if constexpr (built_with_cuda) {
    sort_pairs_cuda(stream, call);
  }
}

}  // namespace peakline::detail
