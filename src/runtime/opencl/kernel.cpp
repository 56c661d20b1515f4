#include <fmt/format.h>

#include <cstring>
#include <peakline/error.hpp>
#include <peakline/opencl.hpp>

#include "runtime/opencl/device.hpp"
#include "runtime/opencl/stream.hpp"

namespace peakline {

void detail::add_argument(std::vector<KernelArgument>& arguments, const void* value,
                          std::size_t size) {
  KernelArgument& argument = arguments.emplace_back();
  argument.size = size;
  std::memcpy(argument.value, value, size);
}

void detail::add_span_argument(std::vector<KernelArgument>& arguments, const Bytes& bytes,
                               std::size_t element_size) {
  if (bytes.backend != Backend::opencl && bytes.size != 0) {
    throw InvalidArgument(
        fmt::format("an OpenCL kernel cannot take a span of {} memory", name_of(bytes.backend)));
  }
  auto* buffer = bytes.backend == Backend::opencl ? static_cast<cl_mem>(bytes.handle) : nullptr;
  add_argument(arguments, static_cast<const void*>(&buffer), sizeof(void*));
  add_argument(arguments, cl_ulong{bytes.offset / element_size});
}

namespace opencl {

Kernel::Kernel(const Device& device, std::string_view source, std::string_view name,
               std::string_view options)
    : kernel_(&detail::OpenClDevice::of(device).kernel(source, name, options)) {}

void Kernel::enqueue(Stream& stream, Grid grid,
                     const std::vector<detail::KernelArgument>& arguments) const {
  const char* action = kernel_->action.c_str();
  if (stream.device().backend() != Backend::opencl) {
    throw InvalidArgument(
        fmt::format("{}: the stream is on {}", action, stream.device().info().id));
  }
  const std::size_t items = grid.groups * grid.group_size;
  if (items == 0) {
    return;
  }
  const std::scoped_lock lock(kernel_->mutex);
  cl_uint index = 0;
  for (const detail::KernelArgument& argument : arguments) {
    detail::check_cl(clSetKernelArg(kernel_->handle.get(), index++, argument.size, argument.value),
                     action);
  }
  detail::check_cl(
      clEnqueueNDRangeKernel(detail::OpenClStream::of(stream).queue(), kernel_->handle.get(), 1,
                             nullptr, &items, &grid.group_size, 0, nullptr, nullptr),
      action);
}

}  // namespace opencl
}  // namespace peakline
