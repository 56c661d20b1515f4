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

namespace peakline {
class Allocator;
class Stream;
}  // namespace peakline

namespace peakline::detail {

inline constexpr std::array all_backends{Backend::cpu, Backend::cuda, Backend::opencl,
                                         Backend::vulkan};

/// Whether a span's handle is a pointer. If not, offsets mean something only within one buffer.
[[nodiscard]] constexpr bool has_pointers(Backend backend) {
  return backend == Backend::cpu || backend == Backend::cuda;
}

class StreamImpl;
class Timeline;

/// A range of addresses that is given memory piece by piece, so that a heap can grow in place.
class AddressSpace : public std::enable_shared_from_this<AddressSpace>, Pinned {
 public:
  static constexpr std::size_t page = std::size_t{2} << 20U;

  AddressSpace(void* base, std::size_t size) : base_(base), size_(size) {}
  virtual ~AddressSpace() = default;

  [[nodiscard]] void* base() const { return base_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Puts memory behind whole pages. No work may be using it when the owner is dropped.
  [[nodiscard]] virtual std::shared_ptr<void> back(std::size_t offset, std::size_t bytes) = 0;

 private:
  void* base_;
  std::size_t size_;
};

/// A point in a stream's work. The base class is one that the stream has already passed.
class Marker : Pinned {
 public:
  Marker() = default;
  virtual ~Marker() = default;

  [[nodiscard]] virtual bool has_passed() { return true; }
  virtual void wait() {}

  /// The work that is queued on `other` from now on waits for this point.
  virtual void hold(StreamImpl& /*other*/) {}
};

class DeviceImpl : Pinned {
 public:
  explicit DeviceImpl(DeviceInfo info) : info_(std::move(info)) {}
  virtual ~DeviceImpl() = default;

  [[nodiscard]] const DeviceInfo& info() const { return info_; }

  /// The owner's pointer is the handle of a span. `bytes` is not zero.
  [[nodiscard]] virtual std::shared_ptr<void> allocate(std::size_t bytes) = 0;

  /// Null where the back end has none.
  [[nodiscard]] virtual std::shared_ptr<AddressSpace> reserve_addresses(std::size_t /*bytes*/) {
    return nullptr;
  }

  [[nodiscard]] virtual std::unique_ptr<StreamImpl> create_stream() = 0;
  [[nodiscard]] virtual std::unique_ptr<StreamImpl> borrow_stream(void* native) = 0;

 private:
  DeviceInfo info_;
};

class StreamImpl : Pinned {
 public:
  explicit StreamImpl(DeviceImpl& device);
  virtual ~StreamImpl() = default;

  [[nodiscard]] DeviceImpl& device() const { return device_; }
  [[nodiscard]] const std::shared_ptr<Timeline>& timeline() const { return timeline_; }

  // The Stream says when it has moved, and when it is about to go.
  void belong_to(Stream& owner) { owner_ = &owner; }
  void close();

  [[nodiscard]] virtual void* native() const = 0;
  virtual void synchronize() = 0;
  virtual void upload(const void* from, const Bytes& to) = 0;
  virtual void download(const Bytes& from, void* to) = 0;
  virtual void copy(const Bytes& from, const Bytes& to) = 0;
  virtual void fill(const Bytes& to, std::uint8_t value) = 0;

  /// Whether its work is going into a graph instead of running.
  [[nodiscard]] virtual bool is_captured() const { return false; }

  /// The end of the work queued so far, or null if it cannot be marked now. For any thread.
  [[nodiscard]] virtual std::unique_ptr<Marker> mark() = 0;

  /// Memory from the driver, whose owner can be dropped while this stream's work still uses it.
  [[nodiscard]] virtual Allocation allocate_in_order(std::size_t bytes);

  void use_allocator(std::shared_ptr<Allocator> allocator);

  /// A block from the stream's allocator. Drop its owner before the stream goes.
  [[nodiscard]] Allocation take_scratch(std::size_t count, std::size_t element_size);

  /// The scratch memory that this stream holds for its calls.
  [[nodiscard]] virtual std::size_t scratch_bytes() const = 0;

 private:
  virtual void release_scratch() = 0;

  DeviceImpl& device_;
  Stream* owner_ = nullptr;
  std::shared_ptr<Timeline> timeline_;
  std::shared_ptr<Allocator> allocator_;
  bool has_callers_allocator_ = false;
};

/// Uninitialised memory that a stream lends to one call at a time.
class Scratch {
 public:
  template <class T>
  [[nodiscard]] Span<T> take(StreamImpl& stream, std::size_t count) {
    if (count > size() / sizeof(T)) {
      memory_ = {};
      memory_ = stream.take_scratch(count, sizeof(T));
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
[[nodiscard]] Driver vulkan_driver();

/// `count * element_size`. Throws OutOfMemory if the device has no buffer so large.
[[nodiscard]] std::size_t bytes_that_fit(const DeviceInfo& device, std::size_t count,
                                         std::size_t element_size);

[[noreturn]] void throw_out_of_memory(const DeviceInfo& device, double wanted_bytes,
                                      std::size_t available_bytes);

}  // namespace peakline::detail
