// Where a stream's scratch memory comes from.

#include <fmt/format.h>

#include <peakline/allocator.hpp>
#include <peakline/error.hpp>

#include "runtime/allocators/ordered.hpp"
#include "runtime/arguments.hpp"
#include "runtime/backend.hpp"

namespace peakline {
namespace detail {
namespace {

void require_scratch(const Stream& stream, const Bytes& block, std::size_t bytes) {
  require_on_stream("the stream's allocator", stream, block);
  const std::size_t start = block.backend == Backend::opencl
                                ? block.offset
                                : reinterpret_cast<std::uintptr_t>(address_of(block));
  if (block.size != bytes || start % Allocator::alignment != 0) {
    throw InvalidArgument(fmt::format(
        "the stream's allocator gave {} bytes at {:#x}; scratch needs {} at a multiple of {}",
        block.size, start, bytes, Allocator::alignment));
  }
}

}  // namespace

void StreamImpl::use_allocator(std::shared_ptr<Allocator> allocator) {
  release_scratch();
  allocator_ = std::move(allocator);
  has_callers_allocator_ = allocator_ != nullptr;
}

Allocation StreamImpl::take_scratch(std::size_t count, std::size_t element_size) {
  const std::size_t bytes = bytes_that_fit(device_.info(), count, element_size);
  if (!allocator_) {
    allocator_ = std::make_shared<OrderedAllocator>(Reserve(*this), make_pool_heap);
  }
  const Span<std::byte> block = allocator_->allocate<std::byte>(*owner_, bytes);
  const auto give_back = [this, block, allocator = allocator_,
                          keeps_spare = has_callers_allocator_](void* /*handle*/) {
    try {
      allocator->deallocate(*owner_, block);
      if (!keeps_spare) {
        allocator->trim(*owner_);
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a destructor called us
    }
  };
  Allocation scratch{.bytes = block.bytes(), .owner = {block.bytes().handle, give_back}};
  require_scratch(*owner_, scratch.bytes, bytes);
  return scratch;
}

Allocation StreamImpl::allocate_in_order(std::size_t bytes) {
  return allocate(Device(device_), bytes, 1);
}

}  // namespace detail

void use_allocator(Stream& stream, std::shared_ptr<Allocator> allocator) {
  stream.impl().use_allocator(std::move(allocator));
}

}  // namespace peakline
