#include "runtime/arguments.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <peakline/error.hpp>

#include "runtime/backend.hpp"

namespace peakline::detail {
namespace {

/// Offsets can be compared only within one buffer; addresses always.
bool comparable(const Bytes& a, const Bytes& b) {
  return has_pointers(a.backend) || a.handle == b.handle;
}

std::uintptr_t start(const Bytes& bytes) {
  return reinterpret_cast<std::uintptr_t>(bytes.handle) + bytes.offset;
}

bool overlap(const Bytes& a, const Bytes& b) {
  return a.size != 0 && b.size != 0 && comparable(a, b) && start(a) < start(b) + b.size &&
         start(b) < start(a) + a.size;
}

}  // namespace

void require_kernels(std::string_view call, const Device& device) {
  if (device.backend() == Backend::vulkan) {
    throw Unsupported(fmt::format(
        "{}: {} offers only copies and the ray queries fire and occluded; use cpu, cuda:N or "
        "opencl:N",
        call, device.info().id));
  }
}

void require_on_stream(std::string_view call, const Stream& stream, const Bytes& bytes) {
  require_kernels(call, stream.device());
  require_reachable(call, stream, bytes);
}

void require_reachable(std::string_view call, const Stream& stream, const Bytes& bytes) {
  if (bytes.size == 0) {
    return;
  }
  if (bytes.backend != stream.device().backend()) {
    throw InvalidArgument(fmt::format("{}: the stream is on {}, but a span views {} memory", call,
                                      stream.device().info().id, name_of(bytes.backend)));
  }
  if (bytes.handle == nullptr) {
    throw InvalidArgument(fmt::format("{}: a span of {} bytes is null", call, bytes.size));
  }
}

void require_same_size(std::string_view call, std::size_t input_bytes, std::size_t output_bytes) {
  if (input_bytes != output_bytes) {
    throw InvalidArgument(fmt::format("{}: the input has {} bytes and the output {}", call,
                                      input_bytes, output_bytes));
  }
}

void require_apart(std::string_view call, const Bytes& input, const Bytes& output) {
  require_apart(call, "input", input, "output", output);
}

void require_apart(std::string_view call, std::string_view first_name, const Bytes& first,
                   std::string_view second_name, const Bytes& second) {
  if (overlap(first, second)) {
    throw InvalidArgument(
        fmt::format("{}: the {} and the {} overlap", call, first_name, second_name));
  }
}

void require_same_count(std::string_view call, std::string_view first_name, std::size_t first,
                        std::string_view second_name, std::size_t second) {
  if (first != second) {
    throw InvalidArgument(fmt::format("{}: the {} has {} elements and the {} {}", call, first_name,
                                      first, second_name, second));
  }
}

void require_result(std::string_view call, const Stream& stream, const Bytes& input,
                    std::string_view name, const Bytes& result, std::size_t element_size) {
  require_on_stream(call, stream, result);
  if (result.size != element_size) {
    throw InvalidArgument(fmt::format("{}: the {} must hold one element, not {}", call, name,
                                      result.size / element_size));
  }
  require_apart(call, "input", input, name, result);
}

void require_same_or_apart(std::string_view call, const Bytes& input, const Bytes& output) {
  if (overlap(input, output) && start(input) != start(output)) {
    throw InvalidArgument(fmt::format(
        "{}: the input and the output overlap in part; use one range for both, or separate ones",
        call));
  }
}

}  // namespace peakline::detail
