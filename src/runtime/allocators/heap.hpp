#pragma once

// The three ways to place blocks. They are arithmetic on ranges, and know no device or stream.

#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "support/pinned.hpp"

namespace peakline::detail {

/// A byte of device memory. Bytes under different handles are never neighbours.
struct Place {
  void* handle = nullptr;
  std::size_t offset = 0;

  [[nodiscard]] Place operator+(std::size_t bytes) const { return {handle, offset + bytes}; }
  [[nodiscard]] bool operator==(const Place&) const = default;
  [[nodiscard]] std::strong_ordering operator<=>(const Place& other) const {
    return std::pair(std::bit_cast<std::uintptr_t>(handle), offset) <=>
           std::pair(std::bit_cast<std::uintptr_t>(other.handle), other.offset);
  }
};

/// Its offset and size are multiples of `Allocator::alignment`.
struct Range {
  Place start;
  std::size_t size = 0;

  [[nodiscard]] Place end() const { return start + size; }
};

/// The free memory of one stream.
class Heap : Pinned {
 public:
  Heap() = default;
  virtual ~Heap() = default;

  /// The size of the block that serves a request.
  [[nodiscard]] virtual std::size_t block_size(std::size_t bytes) const = 0;

  [[nodiscard]] virtual std::optional<Range> take(std::size_t block_size) = 0;

  /// A block that this heap, or another of its kind, gave out.
  virtual void put_back(Range block) { add(block); }

  /// Any free memory.
  virtual void add(Range range) = 0;

  /// How much must be added at `end` for a `take` that failed to succeed.
  [[nodiscard]] virtual std::size_t shortfall(std::size_t block_size, Place end) const = 0;

  /// Moves all of its memory to `ranges`.
  virtual void drain_into(std::vector<Range>& ranges) = 0;
};

[[nodiscard]] std::unique_ptr<Heap> make_pool_heap();
[[nodiscard]] std::unique_ptr<Heap> make_size_class_heap();
[[nodiscard]] std::unique_ptr<Heap> make_buddy_heap();

}  // namespace peakline::detail
