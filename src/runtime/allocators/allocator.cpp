#include <fmt/format.h>

#include <peakline/allocator.hpp>
#include <peakline/error.hpp>

#include "runtime/allocators/ordered.hpp"

namespace peakline {
namespace {

detail::OrderedAllocator::MakeHeap heap_maker(AllocatorKind kind) {
  switch (kind) {
    case AllocatorKind::pool: return detail::make_pool_heap;
    case AllocatorKind::size_class: return detail::make_size_class_heap;
    case AllocatorKind::buddy: return detail::make_buddy_heap;
  }
  throw InvalidArgument(fmt::format("{} is not an AllocatorKind", static_cast<int>(kind)));
}

}  // namespace

detail::Bytes Allocator::allocate_elements(Stream& stream, std::size_t count,
                                           std::size_t element_size) {
  const DeviceInfo& device = stream.impl().device().info();
  // An OpenCL kernel is told where a span starts as a number of elements.
  if (device.backend == Backend::opencl && alignment % element_size != 0) {
    throw InvalidArgument(
        fmt::format("allocate: on OpenCL an element's size must divide {}, and {} does not",
                    alignment, element_size));
  }
  if (count == 0) {
    return {.backend = device.backend};
  }
  return allocate_bytes(stream, detail::bytes_that_fit(device, count, element_size)).bytes();
}

std::shared_ptr<Allocator> make_allocator(const Device& device, AllocatorKind kind,
                                          std::size_t limit_bytes) {
  return std::make_shared<detail::OrderedAllocator>(detail::Reserve(device.impl(), limit_bytes),
                                                    heap_maker(kind));
}

}  // namespace peakline
