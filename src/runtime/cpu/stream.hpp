#pragma once

#include <peakline/stream.hpp>

#include "runtime/backend.hpp"

namespace peakline::detail {

class CpuStream final : public StreamImpl {
 public:
  using StreamImpl::StreamImpl;

  [[nodiscard]] static CpuStream& of(Stream& stream) {
    return static_cast<CpuStream&>(stream.impl());
  }

  [[nodiscard]] void* native() const override { return nullptr; }
  void synchronize() override {}
  void upload(const void* from, const Bytes& to) override;
  void download(const Bytes& from, void* to) override;
  void copy(const Bytes& from, const Bytes& to) override;
  void fill(const Bytes& to, std::uint8_t value) override;
  [[nodiscard]] std::unique_ptr<Marker> mark() override { return std::make_unique<Marker>(); }
  [[nodiscard]] std::size_t scratch_bytes() const override { return scratch_.size(); }

  template <class T>
  [[nodiscard]] T* scratch(std::size_t count) {
    return scratch_.take<T>(*this, count).data();
  }

 private:
  void release_scratch() override { scratch_ = {}; }

  Scratch scratch_;
};

}  // namespace peakline::detail
