#pragma once

#include <memory>
#include <peakline/device.hpp>

namespace peakline {

namespace detail {
class StreamImpl;
}

/// An ordered queue of work on one device, for one host thread at a time.
///
/// Every library call is ordered on its stream, returns without waiting for the device, and finds
/// its own scratch memory, which the stream keeps for the next call. A CPU stream runs its work at
/// once.
class Stream {
 public:
  explicit Stream(const Device& device);

  /// Works on the caller's `cudaStream_t` or in-order `cl_command_queue`, which must outlive the
  /// result. For a queue in the caller's own context, `device()` allocates in that context.
  [[nodiscard]] static Stream borrow(const Device& device, void* native);

  Stream(Stream&& other) noexcept;
  Stream& operator=(Stream&& other) noexcept;
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  [[nodiscard]] Device device() const;

  /// The `cudaStream_t` or `cl_command_queue`; null on the CPU and on Vulkan.
  [[nodiscard]] void* native() const;

  /// Waits for all queued work, and throws DeviceError if any of it faulted.
  void synchronize();

  [[nodiscard]] detail::StreamImpl& impl() { return *impl_; }

 private:
  explicit Stream(std::unique_ptr<detail::StreamImpl> impl);

  std::unique_ptr<detail::StreamImpl> impl_;
};

}  // namespace peakline
