#include <algorithm>
#include <peakline/allocator.hpp>
#include <unordered_map>

#include "runtime/allocators/heap.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail {
namespace {

/// A stack of freed blocks for each size class, in front of a pool that cuts new ones.
class SizeClassHeap final : public Heap {
 public:
  [[nodiscard]] std::size_t block_size(std::size_t bytes) const override {
    constexpr std::size_t classes_per_doubling = 4;
    return round_up(bytes,
                    std::max(Allocator::alignment, std::bit_floor(bytes) / classes_per_doubling));
  }

  std::optional<Range> take(std::size_t size) override {
    std::vector<Place>& stack = stacks_[size];
    if (stack.empty()) {
      return uncut_->take(size);
    }
    const Range block{stack.back(), size};
    stack.pop_back();
    return block;
  }

  void put_back(Range block) override { stacks_[block.size].push_back(block.start); }
  void add(Range range) override { uncut_->add(range); }

  [[nodiscard]] std::size_t shortfall(std::size_t size, Place end) const override {
    return uncut_->shortfall(size, end);
  }

  void drain_into(std::vector<Range>& ranges) override {
    for (const auto& [size, stack] : stacks_) {
      for (const Place start : stack) {
        ranges.push_back({start, size});
      }
    }
    stacks_.clear();
    uncut_->drain_into(ranges);
  }

 private:
  std::unordered_map<std::size_t, std::vector<Place>> stacks_;
  std::unique_ptr<Heap> uncut_ = make_pool_heap();
};

}  // namespace

std::unique_ptr<Heap> make_size_class_heap() { return std::make_unique<SizeClassHeap>(); }

}  // namespace peakline::detail
