#pragma once

// What the device-wide templates need of a stream. The library defines it.

#include <cuda_runtime.h>

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <peakline/cuda/runtime.cuh>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>

namespace peakline::detail {

/// Makes a CUDA stream's GPU current, and keeps its control block, until the launch is queued.
class Launch {
 public:
  struct ControlBlock {
    void* memory;
    std::size_t bytes;
  };

  explicit Launch(Stream& stream);

  [[nodiscard]] cudaStream_t handle() const { return cu::handle(*stream_); }
  [[nodiscard]] unsigned multiprocessors() const;

  /// At least `bytes`, for a kernel that keeps to the protocol of board.cuh.
  [[nodiscard]] ControlBlock control_block(std::size_t bytes);

 private:
  Stream* stream_;
  std::shared_ptr<void> current_device_;
  std::shared_ptr<void> control_block_;
};

// The templates' checks. Each throws InvalidArgument, naming `call`.

/// The stream is a CUDA one, and the spans view its memory.
void require_cuda(const char* call, const Stream& stream, std::initializer_list<Bytes> spans);

/// `output` has as many elements as `input`. It is the same range, or apart from it.
void require_output(const char* call, const Bytes& input, std::size_t input_count,
                    const Bytes& output, std::size_t output_count);

/// `result` is one element, and no part of `others`.
void require_single(const char* call, const Stream& stream, const Bytes& result,
                    std::size_t element_size, std::initializer_list<Bytes> others);

}  // namespace peakline::detail
