#pragma once

// For the peaks that need more of OpenCL than buffers and kernels.

#include <CL/cl.h>

#include <peakline/error.hpp>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>
#include <string>

namespace peakline::suite {

inline void require_success(cl_int status, const char* action) {
  if (status == CL_SUCCESS) {
    return;
  }
  const std::string message = std::string(action) + ": OpenCL error " + std::to_string(status);
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
      status == CL_INVALID_BUFFER_SIZE) {
    throw OutOfMemory(message + ", for lack of memory");
  }
  throw DeviceError(message);
}

[[nodiscard]] inline cl_command_queue queue_of(const Stream& stream) {
  return static_cast<cl_command_queue>(stream.native());
}

template <class Handle>
[[nodiscard]] Handle queue_property(const Stream& stream, cl_command_queue_info what) {
  Handle handle = nullptr;
  require_success(clGetCommandQueueInfo(queue_of(stream), what, sizeof(void*),
                                        static_cast<void*>(&handle), nullptr),
                  "asking about a queue");
  return handle;
}

template <class T>
[[nodiscard]] cl_mem buffer_of(Span<T> span) {
  return static_cast<cl_mem>(span.bytes().handle);
}

}  // namespace peakline::suite
