#pragma once

#include <cstddef>
#include <memory>
#include <peakline/device.hpp>
#include <peakline/span.hpp>
#include <type_traits>
#include <utility>

namespace peakline {

namespace detail {

struct Allocation {
  Bytes bytes;
  std::shared_ptr<void> owner;
};

[[nodiscard]] Allocation allocate(const Device& device, std::size_t count,
                                  std::size_t element_size);

}  // namespace detail

/// Uninitialised device memory that frees itself, and a Span of all of it.
/// Freeing may wait for the device. Throws OutOfMemory, with the sizes, if it does not fit.
template <class T>
  requires std::is_trivially_copyable_v<T>
class Buffer : public Span<T> {
 public:
  Buffer() = default;
  Buffer(const Device& device, std::size_t count)
      : Buffer(detail::allocate(device, count, sizeof(T))) {}

  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() = default;

 private:
  explicit Buffer(detail::Allocation allocation)
      : Span<T>(allocation.bytes), owner_(std::move(allocation.owner)) {}

  void swap(Buffer& other) noexcept {
    std::swap<Span<T>>(*this, other);
    owner_.swap(other.owner_);
  }

  std::shared_ptr<void> owner_;
};

}  // namespace peakline
