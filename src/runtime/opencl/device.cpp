#include "runtime/opencl/device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <peakline/error.hpp>

#include "runtime/cpu/host_memory.hpp"
#include "runtime/opencl/stream.hpp"

namespace peakline::detail {

OpenClDevice::OpenClDevice(const DeviceInfo& info, cl_device_id id, ClContext context)
    : DeviceImpl(info), id_(id), context_(std::move(context)) {}

OpenClDevice& OpenClDevice::of(const Device& device) {
  if (device.backend() != Backend::opencl) {
    throw InvalidArgument(fmt::format("{} is not an OpenCL device", device.info().id));
  }
  return static_cast<OpenClDevice&>(device.impl());
}

std::shared_ptr<void> OpenClDevice::allocate(std::size_t bytes) {
  // Drivers allocate at first use, when the failure can no longer be put down to this buffer.
  std::size_t left = info().memory_bytes - std::min(info().memory_bytes, allocated_.load());
  if (info().is_cpu) {
    left = std::min(left, available_memory());
  }
  if (bytes > left) {
    throw_out_of_memory(info(), static_cast<double>(bytes), left);
  }
  cl_mem buffer = create_cl("creating a buffer", clCreateBuffer, context(),
                            cl_mem_flags{CL_MEM_READ_WRITE}, bytes, nullptr);
  allocated_ += bytes;
  return std::shared_ptr<_cl_mem>(buffer, [this, bytes](cl_mem used) {
    clReleaseMemObject(used);
    allocated_ -= bytes;
  });
}

std::unique_ptr<StreamImpl> OpenClDevice::create_stream() {
  return std::make_unique<OpenClStream>(
      *this, ClQueue(create_cl("creating a queue", clCreateCommandQueue, context(), id_,
                               cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE})));
}

std::unique_ptr<StreamImpl> OpenClDevice::borrow_stream(void* native) {
  auto* queue = static_cast<cl_command_queue>(native);
  const auto ask = [&]<class T>(cl_command_queue_info what, T /*type*/) {
    return query_cl<T>(clGetCommandQueueInfo, queue, what);
  };
  if (queue == nullptr || ask(CL_QUEUE_DEVICE, cl_device_id{}) != id_) {
    throw InvalidArgument(fmt::format("the borrowed queue is not on {}", info().id));
  }
  if ((ask(CL_QUEUE_PROPERTIES, cl_command_queue_properties{}) &
       CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    throw InvalidArgument("the borrowed queue runs out of order; a stream needs an in-order one");
  }
  OpenClDevice& device = in_context(ask(CL_QUEUE_CONTEXT, cl_context{}));
  check_cl(clRetainCommandQueue(queue), "borrowing a queue");
  return std::make_unique<OpenClStream>(device, ClQueue(queue));
}

OpenClDevice& OpenClDevice::in_context(cl_context context) {
  if (context == context_.get()) {
    return *this;
  }
  check_cl(clRetainContext(context), "borrowing a context");
  const std::scoped_lock lock(mutex_);
  return in_callers_contexts_.try_emplace(context, info(), id_, ClContext(context)).first->second;
}

ClProgram OpenClDevice::build(std::string_view source, const std::string& options) const {
  const char* text = source.data();  // NOLINT(*-stringview-data-usage): its size is passed too
  const std::size_t size = source.size();
  ClProgram program(
      create_cl("creating a program", clCreateProgramWithSource, context(), 1U, &text, &size));
  const cl_int status = clBuildProgram(program.get(), 1, &id_, options.c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    throw InvalidArgument("the OpenCL source does not compile: " +
                          query_cl<std::string>(clGetProgramBuildInfo, program.get(), id_,
                                                cl_program_build_info{CL_PROGRAM_BUILD_LOG}));
  }
  check_cl(status, "building a program");
  return program;
}

OpenClKernel& OpenClDevice::kernel(std::string_view source, std::string_view name,
                                   std::string_view options) {
  const std::scoped_lock lock(mutex_);
  auto program = programs_.find(std::tuple(options, source));
  if (program == programs_.end()) {
    // Nobody reads the log of a build that succeeds, and PoCL would print its warning count.
    Program built{.handle = build(source, std::string(options) + " -w"), .kernels = {}};
    program =
        programs_.emplace(std::tuple<std::string, std::string>(options, source), std::move(built))
            .first;
  }
  auto& kernels = program->second.kernels;
  if (const auto found = kernels.find(name); found != kernels.end()) {
    return found->second;
  }
  const std::string key(name);
  ClKernel handle(create_cl(("creating " + key).c_str(), clCreateKernel,
                            program->second.handle.get(), key.c_str()));
  OpenClKernel& kernel = kernels[key];
  kernel.handle = std::move(handle);
  kernel.action = "launching " + key;
  return kernel;
}

}  // namespace peakline::detail
