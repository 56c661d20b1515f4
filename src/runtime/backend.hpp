#pragma once

// What each back end implements. Arguments have been checked by the time they arrive here.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <peakline/buffer.hpp>
#include <peakline/device.hpp>
#include <peakline/span.hpp>
#include <utility>

#include "support/pinned.hpp"

namespace peakline::detail {

inline constexpr std::array all_backends{Backend::cpu, Backend::cuda, Backend::opencl};

class StreamImpl;

class DeviceImpl : Pinned {
 public:
  explicit DeviceImpl(DeviceInfo info) : info_(std::move(info)) {}
  virtual ~DeviceImpl() = default;

  [[nodiscard]] const DeviceInfo& info() const { return info_; }

  /// The owner's pointer is the handle of a span. `bytes` is not zero.
  [[nodiscard]] virtual std::shared_ptr<void> allocate(std::size_t bytes) = 0;
  [[nodiscard]] virtual std::unique_ptr<StreamImpl> create_stream() = 0;
  [[nodiscard]] virtual std::unique_ptr<StreamImpl> borrow_stream(void* native) = 0;

 private:
  DeviceInfo info_;
};

class StreamImpl : Pinned {
 public:
  explicit StreamImpl(DeviceImpl& device) : device_(device) {}
  virtual ~StreamImpl() = default;

  [[nodiscard]] DeviceImpl& device() const { return device_; }

  [[nodiscard]] virtual void* native() const = 0;
  virtual void synchronize() = 0;
  virtual void upload(const void* from, const Bytes& to) = 0;
  virtual void download(const Bytes& from, void* to) = 0;
  virtual void copy(const Bytes& from, const Bytes& to) = 0;
  virtual void fill(const Bytes& to, std::uint8_t value) = 0;

  /// The scratch memory that this stream holds for its calls.
  [[nodiscard]] virtual std::size_t scratch_bytes() const = 0;

 private:
  DeviceImpl& device_;
};

/// Uninitialised memory that a stream lends to one call at a time. For back ends where freeing
/// memory that queued work still uses neither waits nor harms.
class Scratch {
 public:
  template <class T>
  [[nodiscard]] Span<T> take(DeviceImpl& device, std::size_t count) {
    if (count * sizeof(T) > size()) {
      memory_ = {};
      memory_ = allocate(Device(device), count, sizeof(T));
    }
    return Span<T>(memory_.bytes).subspan(0, count);
  }

  [[nodiscard]] std::size_t size() const { return memory_.bytes.size; }

 private:
  Allocation memory_;
};

/// How a back end's devices are found and opened. `find` throws, saying why, if there are none.
struct Driver {
  std::vector<DeviceInfo> (*find)();
  std::unique_ptr<DeviceImpl> (*open)(const DeviceInfo& info, std::size_t index);
};

[[nodiscard]] Driver cpu_driver();
[[nodiscard]] Driver cuda_driver();
[[nodiscard]] Driver opencl_driver();

[[noreturn]] void throw_out_of_memory(const DeviceInfo& device, double wanted_bytes,
                                      std::size_t available_bytes);

}  // namespace peakline::detail
