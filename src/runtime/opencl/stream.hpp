#pragma once

#include <peakline/stream.hpp>

#include "runtime/backend.hpp"
#include "runtime/opencl/api.hpp"

namespace peakline::detail {

class OpenClStream final : public StreamImpl {
 public:
  OpenClStream(DeviceImpl& device, ClQueue queue) : StreamImpl(device), queue_(std::move(queue)) {}

  [[nodiscard]] static OpenClStream& of(Stream& stream) {
    return static_cast<OpenClStream&>(stream.impl());
  }

  [[nodiscard]] void* native() const override { return queue_.get(); }
  void synchronize() override;
  void upload(const void* from, const Bytes& to) override;
  void download(const Bytes& from, void* to) override;
  void copy(const Bytes& from, const Bytes& to) override;
  void fill(const Bytes& to, std::uint8_t value) override;
  [[nodiscard]] std::unique_ptr<Marker> mark() override;
  [[nodiscard]] std::size_t scratch_bytes() const override {
    return scratch_.size() + outer_scratch_.size();
  }

  [[nodiscard]] cl_command_queue queue() const { return queue_.get(); }

  template <class T>
  [[nodiscard]] Span<T> scratch(std::size_t count) {
    return scratch_.take<T>(*this, count);
  }

  /// For a call that keeps its memory while it makes other library calls.
  template <class T>
  [[nodiscard]] Span<T> outer_scratch(std::size_t count) {
    return outer_scratch_.take<T>(*this, count);
  }

 private:
  void release_scratch() override { scratch_ = outer_scratch_ = {}; }

  ClQueue queue_;
  Scratch scratch_;
  Scratch outer_scratch_;
};

}  // namespace peakline::detail
