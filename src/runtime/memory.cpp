#include <fmt/format.h>

#include <peakline/buffer.hpp>
#include <peakline/copy.hpp>
#include <peakline/error.hpp>

#include "runtime/arguments.hpp"
#include "runtime/backend.hpp"
#include "support/units.hpp"

namespace peakline::detail {

void require_within(std::size_t first, std::size_t count, std::size_t size) {
  if (first > size || count > size - first) {
    throw InvalidArgument(fmt::format(
        "subspan: {} elements from index {} do not fit in a span of {}", count, first, size));
  }
}

void* address_of(const Bytes& bytes) {
  if (bytes.backend == Backend::opencl) {
    throw InvalidArgument("an OpenCL span has no address; pass the span itself to a kernel");
  }
  if (bytes.backend == Backend::vulkan) {
    throw InvalidArgument("a Vulkan span has no address; use upload and download");
  }
  return static_cast<std::byte*>(bytes.handle) + bytes.offset;
}

void throw_out_of_memory(const DeviceInfo& device, double wanted_bytes,
                         std::size_t available_bytes) {
  throw OutOfMemory(fmt::format("a buffer of {} does not fit on {}, which can give {}",
                                format_bytes(wanted_bytes), device.id,
                                format_bytes(static_cast<double>(available_bytes))));
}

std::size_t bytes_that_fit(const DeviceInfo& device, std::size_t count, std::size_t element_size) {
  if (count > device.largest_buffer_bytes / element_size) {
    throw_out_of_memory(device, static_cast<double>(count) * static_cast<double>(element_size),
                        device.largest_buffer_bytes);
  }
  return count * element_size;
}

Allocation allocate(const Device& device, std::size_t count, std::size_t element_size) {
  const DeviceInfo& info = device.info();
  const std::size_t bytes = bytes_that_fit(info, count, element_size);
  std::shared_ptr<void> owner = bytes == 0 ? nullptr : device.impl().allocate(bytes);
  return {.bytes = {info.backend, owner.get(), 0, bytes}, .owner = std::move(owner)};
}

void upload(Stream& stream, std::span<const std::byte> from, const Bytes& to) {
  require_reachable("upload", stream, to);
  require_same_size("upload", from.size(), to.size);
  if (to.size != 0) {
    stream.impl().upload(from.data(), to);
  }
}

void download(Stream& stream, const Bytes& from, std::span<std::byte> to) {
  require_reachable("download", stream, from);
  require_same_size("download", from.size, to.size());
  if (from.size != 0) {
    stream.impl().download(from, to.data());
  }
}

void copy(Stream& stream, const Bytes& from, const Bytes& to) {
  require_reachable("copy", stream, from);
  require_reachable("copy", stream, to);
  require_same_size("copy", from.size, to.size);
  require_apart("copy", from, to);
  if (to.size != 0) {
    stream.impl().copy(from, to);
  }
}

void fill(Stream& stream, const Bytes& to, std::uint8_t value) {
  require_reachable("fill_bytes", stream, to);
  if (to.size != 0) {
    stream.impl().fill(to, value);
  }
}

}  // namespace peakline::detail
