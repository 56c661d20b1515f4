#include <fmt/format.h>

#include <peakline/cuda/detail/launch.cuh>
#include <peakline/error.hpp>

#include "runtime/arguments.hpp"
#include "runtime/cuda/stream.hpp"

namespace peakline::detail {

Launch::Launch(Stream& stream)
    : stream_(&stream),
      current_device_(std::make_shared<CurrentDevice>(CudaStream::of(stream).traits().ordinal)) {}

unsigned Launch::multiprocessors() const {
  return CudaStream::of(*stream_).traits().multiprocessors;
}

Launch::ControlBlock Launch::control_block(std::size_t bytes) {
  const StreamMemory lent = CudaStream::of(*stream_).control_block(bytes);
  control_block_ = lent.memory;
  return {.memory = lent.memory.get(), .bytes = lent.bytes};
}

void require_cuda(const char* call, const Stream& stream, std::initializer_list<Bytes> spans) {
  if (stream.device().backend() != Backend::cuda) {
    throw InvalidArgument(fmt::format("{}: the stream is on {}, but this call needs a CUDA device",
                                      call, stream.device().info().id));
  }
  for (const Bytes& span : spans) {
    require_on_stream(call, stream, span);
  }
}

void require_output(const char* call, const Bytes& input, std::size_t input_count,
                    const Bytes& output, std::size_t output_count) {
  require_same_count(call, "input", input_count, "output", output_count);
  require_same_or_apart(call, input, output);
}

void require_single(const char* call, const Stream& stream, const Bytes& result,
                    std::size_t element_size, std::initializer_list<Bytes> others) {
  for (const Bytes& other : others) {
    require_result(call, stream, other, "result", result, element_size);
  }
}

}  // namespace peakline::detail
