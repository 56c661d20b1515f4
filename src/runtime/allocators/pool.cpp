#include <algorithm>
#include <iterator>
#include <limits>
#include <peakline/allocator.hpp>

#include "runtime/allocators/heap.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail {
namespace {

/// Cuts blocks from holes, and joins holes that touch.
///
/// A large block takes the tightest hole. A small one takes the lowest, which packs small blocks
/// together: in the tightest they would sit between large ones, and keep their holes apart.
class PoolHeap final : public Heap {
 public:
  [[nodiscard]] std::size_t block_size(std::size_t bytes) const override {
    return round_up(bytes, Allocator::alignment);
  }

  std::optional<Range> take(std::size_t size) override {
    // The best of 4 to 64 for the utilisation of the `alloc` traces, averaged over 24 seeds.
    constexpr std::size_t small_share = 32;
    largest_taken_ = std::max(largest_taken_, size);
    const auto hole = size < largest_taken_ / small_share ? lowest(size) : tightest(size);
    if (hole == holes_.end()) {
      return std::nullopt;
    }
    const Range block{hole->start, size};
    *hole = {block.end(), hole->size - size};
    if (hole->size == 0) {
      holes_.erase(hole);
    }
    return block;
  }

  void add(Range range) override {
    const auto next = std::ranges::lower_bound(holes_, range.start, {}, &Range::start);
    const bool touches_next = next != holes_.end() && next->start == range.end();
    if (next != holes_.begin() && std::prev(next)->end() == range.start) {
      std::prev(next)->size += range.size + (touches_next ? next->size : 0);
      if (touches_next) {
        holes_.erase(next);
      }
    } else if (touches_next) {
      *next = {range.start, range.size + next->size};
    } else {
      holes_.insert(next, range);
    }
  }

  [[nodiscard]] std::size_t shortfall(std::size_t size, Place end) const override {
    const auto last = std::ranges::find(holes_, end, &Range::end);
    return last == holes_.end() ? size : size - last->size;
  }

  void drain_into(std::vector<Range>& ranges) override {
    ranges.insert(ranges.end(), holes_.begin(), holes_.end());
    holes_.clear();
  }

 private:
  using Hole = std::vector<Range>::iterator;

  [[nodiscard]] Hole lowest(std::size_t size) {
    return std::ranges::find_if(holes_, [=](const Range& hole) { return hole.size >= size; });
  }

  /// The last hole is the one that can grow, so it is kept for when no other will do.
  [[nodiscard]] Hole tightest(std::size_t size) {
    if (holes_.empty()) {
      return holes_.end();
    }
    const auto last = std::prev(holes_.end());
    auto best = last;
    std::size_t least_spare = std::numeric_limits<std::size_t>::max() / 2;
    for (auto hole = holes_.begin(); hole != last && least_spare != 0; ++hole) {
      if (const std::size_t spare = hole->size - size; spare < least_spare) {  // wraps if too small
        least_spare = spare;
        best = hole;
      }
    }
    return best->size >= size ? best : holes_.end();
  }

  /// In order of place. With some hundreds of holes, searching an array is faster than a tree.
  std::vector<Range> holes_;
  std::size_t largest_taken_ = 0;
};

}  // namespace

std::unique_ptr<Heap> make_pool_heap() { return std::make_unique<PoolHeap>(); }

}  // namespace peakline::detail
