#include <peakline/stream.hpp>

#include "runtime/backend.hpp"
#include "runtime/timeline.hpp"

namespace peakline {

namespace detail {

StreamImpl::StreamImpl(DeviceImpl& device)
    : device_(device), timeline_(std::make_shared<Timeline>(*this)) {}

void StreamImpl::close() {
  use_allocator(nullptr);
  if (timeline_.use_count() > 1) {
    timeline_->close();
  }
}

}  // namespace detail

Stream::Stream(const Device& device) : Stream(device.impl().create_stream()) {}

Stream::Stream(std::unique_ptr<detail::StreamImpl> impl) : impl_(std::move(impl)) {
  if (impl_) {
    impl_->belong_to(*this);
  }
}

Stream::Stream(Stream&& other) noexcept : Stream(std::move(other.impl_)) {}

Stream& Stream::operator=(Stream&& other) noexcept {
  if (this != &other) {
    const Stream replaced(std::move(*this));
    impl_ = std::move(other.impl_);
    if (impl_) {
      impl_->belong_to(*this);
    }
  }
  return *this;
}

Stream::~Stream() {
  if (impl_) {
    impl_->close();
  }
}

Stream Stream::borrow(const Device& device, void* native) {
  return Stream(device.impl().borrow_stream(native));
}

Device Stream::device() const { return Device(impl_->device()); }
void* Stream::native() const { return impl_->native(); }

void Stream::synchronize() {
  impl_->synchronize();
  impl_->timeline()->note_idle();
}

}  // namespace peakline
