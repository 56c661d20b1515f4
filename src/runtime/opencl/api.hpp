#pragma once

#include <CL/cl.h>

#include <memory>
#include <string>
#include <type_traits>

#include "support/text.hpp"

namespace peakline::detail {

/// Throws a failed status as one of Peakline's exceptions. `action` says what was being done.
void check_cl(cl_int status, const char* action);

/// Takes CL_DEVICE_VERSION. An older driver has null pointers for functions that streams call.
void require_opencl_1_2(const std::string& device, const std::string& version);

template <auto release>
struct ClRelease {
  void operator()(auto* handle) const { release(handle); }
};

template <class Handle, auto release>
using ClOwner = std::unique_ptr<std::remove_pointer_t<Handle>, ClRelease<release>>;

using ClContext = ClOwner<cl_context, clReleaseContext>;
using ClEvent = ClOwner<cl_event, clReleaseEvent>;
using ClKernel = ClOwner<cl_kernel, clReleaseKernel>;
using ClProgram = ClOwner<cl_program, clReleaseProgram>;
using ClQueue = ClOwner<cl_command_queue, clReleaseCommandQueue>;

/// Calls a clCreate function, whose last argument takes the status.
template <class Create, class... Arguments>
[[nodiscard]] auto create_cl(const char* action, Create create, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  const auto handle = create(arguments..., &status);
  check_cl(status, action);
  return handle;
}

/// Calls a clGet...Info function. What the driver does not answer is zero or empty.
template <class T, class Get, class... Arguments>
[[nodiscard]] T query_cl(Get get, Arguments... arguments) {
  T value{};
  if constexpr (std::is_same_v<T, std::string>) {
    std::size_t size = 0;
    get(arguments..., 0, nullptr, &size);
    value.resize(size);
    get(arguments..., size, value.data(), nullptr);
    return std::string(trim(value));
  } else {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers, and their size is meant
    get(arguments..., sizeof(T), static_cast<void*>(&value), nullptr);
    return value;
  }
}

}  // namespace peakline::detail
