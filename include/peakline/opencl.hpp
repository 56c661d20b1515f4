#pragma once

#include <cstddef>
#include <cstdint>
#include <peakline/device.hpp>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>
#include <string_view>
#include <type_traits>
#include <vector>

namespace peakline {

namespace detail {

struct OpenClKernel;

struct KernelArgument {
  static constexpr std::size_t largest = 16;
  std::size_t size;
  alignas(largest) std::byte value[largest];
};

void add_argument(std::vector<KernelArgument>& arguments, const void* value, std::size_t size);

template <class T>
  requires std::is_arithmetic_v<T>
void add_argument(std::vector<KernelArgument>& arguments, const T& value) {
  add_argument(arguments, &value, sizeof value);
}

void add_span_argument(std::vector<KernelArgument>& arguments, const Bytes& bytes,
                       std::size_t element_size);

template <class T>
void add_argument(std::vector<KernelArgument>& arguments, const Span<T>& span) {
  add_span_argument(arguments, span.bytes(), sizeof(T));
}

}  // namespace detail

namespace opencl {

struct Grid {
  std::size_t groups = 1;
  std::size_t group_size = 1;
};

/// A kernel built from OpenCL C. A device builds each source and options once, so making the same
/// Kernel again is cheap. A source that does not compile throws InvalidArgument with the log.
class Kernel {
 public:
  Kernel(const Device& device, std::string_view source, std::string_view name,
         std::string_view options = {});

  /// A number is one kernel argument. A Span is two: the `global T*` of its buffer, then a `ulong`
  /// with the index of its first element.
  template <class... Arguments>
  void launch(Stream& stream, Grid grid, const Arguments&... arguments) const {
    std::vector<detail::KernelArgument> packed;
    (detail::add_argument(packed, arguments), ...);
    enqueue(stream, grid, packed);
  }

 private:
  void enqueue(Stream& stream, Grid grid,
               const std::vector<detail::KernelArgument>& arguments) const;

  detail::OpenClKernel* kernel_;
};

}  // namespace opencl

}  // namespace peakline
