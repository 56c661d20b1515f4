#include "runtime/opencl/api.hpp"

#include <fmt/format.h>

#include <peakline/error.hpp>

namespace peakline::detail {
namespace {

const char* meaning_of(cl_int status) {
  switch (status) {
    case CL_DEVICE_NOT_AVAILABLE: return "the device is not available";
    case CL_COMPILER_NOT_AVAILABLE: return "the driver has no compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE: return "the device is out of memory";
    case CL_OUT_OF_RESOURCES: return "the device is out of resources, or a kernel faulted";
    case CL_OUT_OF_HOST_MEMORY: return "the host is out of memory";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST: return "earlier work on the queue failed";
    case CL_INVALID_VALUE: return "a value or a range is invalid";
    case CL_INVALID_CONTEXT: return "the objects belong to different contexts";
    case CL_INVALID_COMMAND_QUEUE: return "the queue is invalid, or a kernel faulted";
    case CL_INVALID_MEM_OBJECT: return "a buffer is invalid";
    case CL_INVALID_BUILD_OPTIONS: return "the build options are invalid";
    case CL_INVALID_KERNEL_NAME: return "the source has no kernel of that name";
    case CL_INVALID_ARG_INDEX: return "there are too many arguments";
    case CL_INVALID_ARG_SIZE: return "an argument has the wrong size";
    case CL_INVALID_KERNEL_ARGS: return "there are too few arguments";
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE: return "the work-group size is not allowed";
    default: return "the driver refused";
  }
}

}  // namespace

void check_cl(cl_int status, const char* action) {
  if (status == CL_SUCCESS) {
    return;
  }
  const std::string message =
      fmt::format("{}: {} (OpenCL error {})", action, meaning_of(status), status);
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY) {
    throw OutOfMemory(message);
  }
  throw DeviceError(message);
}

void require_opencl_1_2(const std::string& device, const std::string& version) {
  if (version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1")) {
    throw Unsupported(fmt::format("{} offers {}; it needs OpenCL 1.2 or later", device, version));
  }
}

}  // namespace peakline::detail
