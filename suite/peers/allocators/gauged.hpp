#pragma once

#include <cstddef>
#include <peakline/allocator.hpp>

namespace peakline::suite {

/// A peer that shares its memory with the rest of the process. Its reserve is how far a gauge of
/// that memory has risen since it was last read with no block live.
class GaugedAllocator : public Allocator {
 public:
  [[nodiscard]] AllocatorStatistics statistics() const final {
    const Reading now = read_gauge();
    if (is_idle()) {
      others_bytes_ = now.in_use;
    }
    return {.reserved_bytes = now.held > others_bytes_ ? now.held - others_bytes_ : 0};
  }

 protected:
  [[nodiscard]] bool is_idle() const { return live_blocks_ == 0; }

  struct Reading {
    std::size_t held;
    std::size_t in_use;  ///< needed only while no block is live
  };

 private:
  [[nodiscard]] virtual Reading read_gauge() const = 0;
  [[nodiscard]] virtual Span<std::byte> obtain(std::size_t bytes) = 0;
  virtual void release(void* block) = 0;

  Span<std::byte> allocate_bytes(Stream& /*stream*/, std::size_t bytes) final {
    const Span<std::byte> block = obtain(bytes);
    ++live_blocks_;
    return block;
  }

  void deallocate_bytes(Stream& /*stream*/, Span<std::byte> block) final {
    release(block.data());
    --live_blocks_;
  }

  std::size_t live_blocks_ = 0;
  mutable std::size_t others_bytes_ = 0;
};

}  // namespace peakline::suite
