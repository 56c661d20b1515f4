#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <peakline/device.hpp>
#include <peakline/span.hpp>
#include <peakline/stream.hpp>
#include <type_traits>

namespace peakline {

struct AllocatorStatistics {
  std::size_t live_bytes = 0;      ///< asked for, and not yet freed
  std::size_t reserved_bytes = 0;  ///< taken from the device, whether live or spare
  std::size_t peak_live_bytes = 0;
  std::size_t peak_reserved_bytes = 0;
  std::uint64_t allocations = 0;
};

/// Device memory that is allocated and freed in the order of a stream's work.
///
/// To write your own, override `allocate_bytes` and `deallocate_bytes`.
class Allocator {
 public:
  /// Of a block's address, or on OpenCL of its offset in its buffer.
  static constexpr std::size_t alignment = 256;

  Allocator() = default;
  Allocator(const Allocator&) = delete;
  Allocator& operator=(const Allocator&) = delete;
  virtual ~Allocator() = default;

  /// An uninitialised block for the work that is queued on `stream` from now on. Throws
  /// OutOfMemory if it does not fit. On OpenCL the size of `T` must divide `alignment`.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  [[nodiscard]] Span<T> allocate(Stream& stream, std::size_t count) {
    return Span<T>(allocate_elements(stream, count, sizeof(T)));
  }

  /// Frees a whole block after the work that has been queued on `stream`, which need not be the
  /// stream that allocated it. Other streams must have finished with the block.
  template <class T>
  void deallocate(Stream& stream, Span<T> block) {
    if (!block.empty()) {
      deallocate_bytes(stream, Span<std::byte>(block.bytes()));
    }
  }

  /// Gives spare memory back to the device. It may keep what queued work can still use.
  virtual void trim(Stream& /*stream*/) {}

  [[nodiscard]] virtual AllocatorStatistics statistics() const { return {}; }

 private:
  /// Returns exactly `bytes`, which is not zero.
  [[nodiscard]] virtual Span<std::byte> allocate_bytes(Stream& stream, std::size_t bytes) = 0;
  virtual void deallocate_bytes(Stream& stream, Span<std::byte> block) = 0;

  [[nodiscard]] detail::Bytes allocate_elements(Stream& stream, std::size_t count,
                                                std::size_t element_size);
};

enum class AllocatorKind : std::uint8_t {
  pool,        ///< cuts blocks to size, and joins free neighbours: the least memory
  size_class,  ///< keeps each freed block for the next request of about its size: the least time
  buddy,       ///< halves and rejoins powers of two
};

/// An allocator that any threads and streams of `device` may share, and that reserves at most
/// `limit_bytes`. A block freed on one stream is reused there at once, and elsewhere only after
/// that stream's earlier work. No call waits for the device.
///
/// Destroying it may wait for the work that came before its last frees. It takes live blocks with
/// it, so no work may still be using those.
[[nodiscard]] std::shared_ptr<Allocator> make_allocator(
    const Device& device, AllocatorKind kind = AllocatorKind::pool,
    std::size_t limit_bytes = std::numeric_limits<std::size_t>::max());

/// The stream frees the scratch memory that it holds, and takes it from `allocator` from now on.
/// Null restores the default, a pool of the stream's own that keeps nothing spare.
void use_allocator(Stream& stream, std::shared_ptr<Allocator> allocator);

}  // namespace peakline
