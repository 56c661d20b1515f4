#pragma once

#include <cstddef>
#include <peakline/device.hpp>
#include <type_traits>

namespace peakline {

namespace detail {

/// A range of device memory in bytes. `handle` is a pointer, a `cl_mem` on OpenCL, or the back
/// end's own record of the memory on Vulkan.
struct Bytes {
  Backend backend = Backend::cpu;
  void* handle = nullptr;
  std::size_t offset = 0;
  std::size_t size = 0;
};

void require_within(std::size_t first, std::size_t count, std::size_t size);
[[nodiscard]] void* address_of(const Bytes& bytes);

}  // namespace detail

/// A view of elements in a device's memory. It owns nothing.
template <class T>
class Span {
 public:
  Span() = default;
  explicit Span(detail::Bytes bytes) : bytes_(bytes) {}

  template <class Mutable>
    requires std::is_same_v<const Mutable, T>
  Span(const Span<Mutable>& other) : bytes_(other.bytes()) {}  // NOLINT(*-explicit-*)

  [[nodiscard]] std::size_t size() const { return bytes_.size / sizeof(T); }
  [[nodiscard]] std::size_t size_bytes() const { return bytes_.size; }
  [[nodiscard]] bool empty() const { return bytes_.size == 0; }

  /// The first element's address. Throws InvalidArgument on OpenCL and Vulkan.
  [[nodiscard]] T* data() const { return static_cast<T*>(detail::address_of(bytes_)); }

  /// Throws InvalidArgument if the range is not inside this one.
  [[nodiscard]] Span subspan(std::size_t first, std::size_t count) const {
    detail::require_within(first, count, size());
    return Span(
        {bytes_.backend, bytes_.handle, bytes_.offset + first * sizeof(T), count * sizeof(T)});
  }

  [[nodiscard]] const detail::Bytes& bytes() const { return bytes_; }

 private:
  detail::Bytes bytes_;
};

/// Views the caller's host memory, for the CPU device.
template <class T>
[[nodiscard]] Span<T> host_span(T* data, std::size_t count) {
  return Span<T>({Backend::cpu, const_cast<std::remove_const_t<T>*>(data), 0, count * sizeof(T)});
}

/// Views the caller's CUDA memory.
template <class T>
[[nodiscard]] Span<T> cuda_span(T* data, std::size_t count) {
  return Span<T>({Backend::cuda, const_cast<std::remove_const_t<T>*>(data), 0, count * sizeof(T)});
}

/// Views `count` elements of the caller's `cl_mem`, from element `first`.
template <class T>
[[nodiscard]] Span<T> opencl_span(void* buffer, std::size_t first, std::size_t count) {
  return Span<T>({Backend::opencl, buffer, first * sizeof(T), count * sizeof(T)});
}

}  // namespace peakline
