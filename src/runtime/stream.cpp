#include <peakline/stream.hpp>

#include "runtime/backend.hpp"

namespace peakline {

Stream::Stream(const Device& device) : impl_(device.impl().create_stream()) {}
Stream::Stream(std::unique_ptr<detail::StreamImpl> impl) : impl_(std::move(impl)) {}
Stream::Stream(Stream&& other) noexcept = default;
Stream& Stream::operator=(Stream&& other) noexcept = default;
Stream::~Stream() = default;

Stream Stream::borrow(const Device& device, void* native) {
  return Stream(device.impl().borrow_stream(native));
}

Device Stream::device() const { return Device(impl_->device()); }
void* Stream::native() const { return impl_->native(); }
void Stream::synchronize() { impl_->synchronize(); }

}  // namespace peakline
