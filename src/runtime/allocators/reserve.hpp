#pragma once

#include <map>
#include <memory>
#include <vector>

#include "runtime/allocators/heap.hpp"
#include "runtime/backend.hpp"

namespace peakline::detail {

/// The memory that an allocator has taken from its device, piece by piece.
class Reserve {
 public:
  /// In whole pages. Where the device has address spaces, each piece continues the last.
  Reserve(DeviceImpl& device, std::size_t limit_bytes);

  /// For one stream's scratch: exactly what is asked for, taken and released in its order.
  explicit Reserve(StreamImpl& stream);

  [[nodiscard]] DeviceImpl& device() const { return *device_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  /// Where the next piece will start; null if it will stand alone.
  [[nodiscard]] Place end() const { return {space_ ? space_->base() : nullptr, space_used_}; }

  /// Whether memory that queued work still uses can be released, without waiting or harm.
  [[nodiscard]] bool releases_in_order() const;

  /// A new piece of at least `bytes`. Throws OutOfMemory.
  [[nodiscard]] Range grow(std::size_t bytes);

  /// Releases every piece that lies within `spare`, and returns the rest with neighbours joined.
  [[nodiscard]] std::vector<Range> release_within(std::vector<Range> spare);

 private:
  struct Piece {
    Range range;
    std::shared_ptr<void> owner;
  };

  [[nodiscard]] Piece obtain(std::size_t bytes);
  [[nodiscard]] Piece obtain_buffer(std::size_t bytes) const;

  /// Moves `end` back to the last piece that is left.
  void rewind();

  DeviceImpl* device_;
  StreamImpl* only_stream_ = nullptr;
  std::size_t limit_bytes_;
  std::size_t bytes_ = 0;
  std::shared_ptr<AddressSpace> space_;
  std::size_t space_used_ = 0;
  std::map<Place, Piece> pieces_;
};

}  // namespace peakline::detail
