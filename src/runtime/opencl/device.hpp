#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <tuple>

#include "runtime/backend.hpp"
#include "runtime/opencl/api.hpp"

namespace peakline::detail {

struct OpenClKernel {
  ClKernel handle;
  std::string action;  ///< "launching NAME"
  std::mutex mutex;    ///< a kernel's arguments are shared state until it is queued
};

/// One device in one context, with the programs built there.
class OpenClDevice final : public DeviceImpl {
 public:
  OpenClDevice(const DeviceInfo& info, cl_device_id id, ClContext context);

  [[nodiscard]] static OpenClDevice& of(const Device& device);

  std::shared_ptr<void> allocate(std::size_t bytes) override;
  std::unique_ptr<StreamImpl> create_stream() override;
  std::unique_ptr<StreamImpl> borrow_stream(void* native) override;

  [[nodiscard]] cl_context context() const { return context_.get(); }
  [[nodiscard]] OpenClKernel& kernel(std::string_view source, std::string_view name,
                                     std::string_view options);

 private:
  struct Program {
    ClProgram handle;
    std::map<std::string, OpenClKernel, std::less<>> kernels;
  };

  [[nodiscard]] ClProgram build(std::string_view source, const std::string& options) const;
  [[nodiscard]] OpenClDevice& in_context(cl_context context);

  cl_device_id id_;
  ClContext context_;
  std::atomic<std::size_t> allocated_ = 0;
  std::mutex mutex_;
  std::map<std::tuple<std::string, std::string>, Program, std::less<>> programs_;
  std::map<cl_context, OpenClDevice> in_callers_contexts_;
};

}  // namespace peakline::detail
