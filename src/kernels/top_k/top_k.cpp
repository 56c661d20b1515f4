#include "kernels/top_k/top_k.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <peakline/error.hpp>
#include <string_view>

#include "kernels/sort/opencl.hpp"
#include "kernels/top_k/tuned.hpp"
#include "runtime/arguments.hpp"
#include "runtime/build.hpp"

namespace peakline::detail {
namespace {

std::size_t row_length(std::size_t count, std::size_t rows) {
  if (rows == 0 ? count != 0 : count % rows != 0) {
    throw InvalidArgument(
        fmt::format("top_k: {} elements do not make {} rows of one length", count, rows));
  }
  return rows == 0 ? 0 : count / rows;
}

void require_k_a_row(const TopKCall& call, std::string_view output, std::size_t count) {
  if (count != call.rows * call.k) {
    throw InvalidArgument(fmt::format("top_k: `{}` has {} elements, but rows * k is {}", output,
                                      count, call.rows * call.k));
  }
}

}  // namespace

void top_k(Stream& stream, ElementType type, const Bytes& input, std::size_t k, const Bytes& values,
           const Bytes& indices, const TopKOptions& options) {
  require_on_stream("top_k", stream, input);
  require_on_stream("top_k", stream, values);
  require_on_stream("top_k", stream, indices);
  const TopKCall call{
      .type = type,
      .input = input,
      .values = values,
      .indices = indices,
      .rows = options.rows,
      .length = row_length(input.size / size_of(type), options.rows),
      .k = k,
      .order = options.extreme == Extreme::largest ? Order::descending : Order::ascending,
      .sorted = options.sorted};
  if (call.rows != 0 && k > call.length) {
    throw InvalidArgument(
        fmt::format("top_k: k is {}, but a row has only {} elements", k, call.length));
  }
  require_k_a_row(call, "values", values.size / size_of(type));
  require_k_a_row(call, "indices", indices.size / sizeof(std::uint64_t));
  require_apart("top_k", input, values);
  require_apart("top_k", input, indices);
  require_apart("top_k (values and indices)", values, indices);
  if (values.size == 0) {
    return;
  }
  const Device device = stream.device();
  if (device.backend() == Backend::cpu) {
    top_k_cpu(stream, call);
  } else if (device.backend() == Backend::opencl) {
    top_k_opencl(stream, call, radix_shape_for(device.info(), tuned_for(stream, call)));
  } else if constexpr (built_with_cuda) {
    top_k_cuda(stream, call);
  }
}

}  // namespace peakline::detail
