#include "kernels/fft/fft.hpp"

#include <fmt/format.h>

#include <peakline/error.hpp>

#include "kernels/element.hpp"
#include "runtime/arguments.hpp"
#include "runtime/build.hpp"

namespace peakline::detail {
namespace {

void require_plan_on_stream(const Device& planned, const Device& running) {
  if (&planned.impl() == &running.impl()) {
    return;
  }
  if (planned.info().id == running.info().id) {
    throw InvalidArgument(
        "fft: the plan and the stream are in different OpenCL contexts; make the plan with the "
        "stream's device()");
  }
  throw InvalidArgument(fmt::format("fft: the plan is for {}, but the stream is on {}",
                                    planned.info().id, running.info().id));
}

/// A GPU moves an element as one word, which faults if it is not aligned to its size.
void require_whole_words(const Bytes& bytes, std::size_t element_size) {
  if (bytes.backend == Backend::cuda &&
      reinterpret_cast<std::uintptr_t>(address_of(bytes)) % element_size != 0) {
    throw InvalidArgument(
        fmt::format("fft: on CUDA a span must start at a multiple of {} bytes", element_size));
  }
}

}  // namespace

std::shared_ptr<const FftEngine> plan_fft(const Device& device, ElementType type,
                                          std::size_t length) {
  require_kernels("fft", device);
  if (length == 0 || length > longest_fft) {
    throw InvalidArgument(
        fmt::format("fft: the length must be from 1 to {}, not {}", longest_fft, length));
  }
  if (type == ElementType::f64 && !device.info().has_f64) {
    throw Unsupported(fmt::format("{} offers no f64 arithmetic", device.info().id));
  }
  const FftShape shape{.device = device, .type = type, .length = length};
  if constexpr (built_with_cuda) {
    if (device.backend() == Backend::cuda) {
      return plan_fft_cuda(shape);
    }
  }
  return device.backend() == Backend::cpu ? plan_fft_cpu(shape) : plan_fft_opencl(shape);
}

std::size_t fft_workspace_bytes(const FftEngine& engine, std::size_t batch) {
  return batch == 0 ? 0 : engine.workspace_bytes(batch);
}

void fft(Stream& stream, const FftEngine& engine, const Bytes& input, const Bytes& output,
         FftDirection direction) {
  const FftShape& shape = engine.shape();
  require_plan_on_stream(shape.device, stream.device());
  require_on_stream("fft", stream, input);
  require_on_stream("fft", stream, output);
  const std::size_t element_size = 2 * size_of(shape.type);
  const std::size_t points = input.size / element_size;
  require_same_count("fft", "input", points, "output", output.size / element_size);
  require_same_or_apart("fft", input, output);
  if (points % shape.length != 0) {
    throw InvalidArgument(fmt::format("fft: {} elements are not a whole number of transforms of {}",
                                      points, shape.length));
  }
  if (points == 0) {
    return;
  }
  require_whole_words(input, element_size);
  require_whole_words(output, element_size);
  engine.run(stream, {input, output, points / shape.length, direction});
}

}  // namespace peakline::detail
