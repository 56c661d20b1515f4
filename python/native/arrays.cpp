// The frameworks' types, streams and memory, in the library's terms.

#include <nanobind/stl/string.h>

#include <array>
#include <bit>
#include <memory>
#include <peakline/allocator.hpp>
#include <peakline/error.hpp>
#include <utility>
#include <vector>

#include "native/bindings.hpp"

namespace peakline::python {
namespace {

/// Scratch memory from the framework's own pool. A stream lives for one call, so the blocks go back
/// when it ends, and the pool reuses them in stream order.
class FrameworkAllocator final : public Allocator {
 public:
  explicit FrameworkAllocator(nb::callable allocate) : allocate_(std::move(allocate)) {}

 private:
  Span<std::byte> allocate_bytes(Stream& /*stream*/, std::size_t bytes) override {
    const nb::gil_scoped_acquire gil;
    return span_of<std::byte>(blocks_.emplace_back(nb::cast<Output>(allocate_(bytes))));
  }

  void deallocate_bytes(Stream& /*stream*/, Span<std::byte> /*block*/) override {}

  nb::callable allocate_;
  std::vector<Output> blocks_;
};

template <class T>
constexpr std::pair<nb::dlpack::dtype, detail::ElementType> type_pair() {
  return {nb::dtype<T>(), detail::element_type_of<T>()};
}

}  // namespace

detail::ElementType element_type(nb::dlpack::dtype type) {
  static constexpr std::array known{type_pair<float>(),        type_pair<double>(),
                                    type_pair<std::int32_t>(), type_pair<std::uint32_t>(),
                                    type_pair<std::int64_t>(), type_pair<std::uint64_t>(),
                                    type_pair<std::int8_t>(),  type_pair<std::uint8_t>(),
                                    type_pair<std::int16_t>(), type_pair<std::uint16_t>()};
  for (const auto& [theirs, ours] : known) {
    if (theirs == type) {
      return ours;
    }
  }
  throw InvalidArgument("no kernel takes this type of element");
}

Stream borrow_stream(const Device& device, std::uintptr_t handle) {
  return Stream::borrow(device, std::bit_cast<void*>(handle));
}

void bind_streams(nb::module_& module) {
  const nb::class_<Stream> opaque(module, "Stream");
  module.def("cpu_stream", [] { return Stream(Device("cpu")); });
  module.def("cuda_stream",
             [](const std::string& device, std::uintptr_t handle, nb::callable allocate) {
               Stream stream = borrow_stream(Device(device), handle);
               use_allocator(stream, std::make_shared<FrameworkAllocator>(std::move(allocate)));
               return stream;
             });
}

}  // namespace peakline::python
