#include <algorithm>
#include <array>
#include <peakline/allocator.hpp>
#include <set>

#include "runtime/allocators/heap.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail {
namespace {

/// Every block is a power of two at a multiple of its size. So the other half of the block that it
/// was cut from, its buddy, differs from it in one bit of the offset.
class BuddyHeap final : public Heap {
 public:
  [[nodiscard]] std::size_t block_size(std::size_t bytes) const override {
    return std::bit_ceil(std::max(bytes, Allocator::alignment));
  }

  std::optional<Range> take(std::size_t size) override {
    std::size_t found = size;
    while (found != 0 && free_of(found).empty()) {
      found *= 2;
    }
    if (found == 0) {
      return std::nullopt;
    }
    const Place start = *free_of(found).begin();
    free_of(found).erase(free_of(found).begin());
    for (std::size_t half = found / 2; half >= size; half /= 2) {
      free_of(half).insert(start + half);
    }
    return Range{start, size};
  }

  void put_back(Range block) override {
    while (free_of(block.size).erase({block.start.handle, block.start.offset ^ block.size}) != 0) {
      block.start.offset &= ~block.size;
      block.size *= 2;
    }
    free_of(block.size).insert(block.start);
  }

  void add(Range range) override {
    while (range.size != 0) {
      const std::size_t size = std::size_t{1}
                               << exponent_of(range.start.offset | std::bit_floor(range.size));
      put_back({range.start, size});
      range = {range.start + size, range.size - size};
    }
  }

  [[nodiscard]] std::size_t shortfall(std::size_t size, Place end) const override {
    // Up to the next boundary only: with what is free before `end`, that may be enough.
    return round_up(end.offset + 1, size) - end.offset;
  }

  void drain_into(std::vector<Range>& ranges) override {
    for (std::size_t size = 1; size != 0; size *= 2) {
      for (const Place start : std::exchange(free_of(size), {})) {
        ranges.push_back({start, size});
      }
    }
  }

 private:
  /// Of the largest power of two that divides `number`.
  static unsigned exponent_of(std::size_t number) {
    return static_cast<unsigned>(std::countr_zero(number));
  }

  std::set<Place>& free_of(std::size_t size) { return free_[exponent_of(size)]; }

  std::array<std::set<Place>, 64> free_;
};

}  // namespace

std::unique_ptr<Heap> make_buddy_heap() { return std::make_unique<BuddyHeap>(); }

}  // namespace peakline::detail
