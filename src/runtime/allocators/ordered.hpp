#pragma once

#include <list>
#include <mutex>
#include <peakline/allocator.hpp>
#include <unordered_map>

#include "runtime/allocators/heap.hpp"
#include "runtime/allocators/reserve.hpp"
#include "runtime/timeline.hpp"

namespace peakline::detail {

/// Keeps a heap for each stream, and decides when memory may pass from one to another.
class OrderedAllocator final : public Allocator {
 public:
  using MakeHeap = std::unique_ptr<Heap> (*)();

  OrderedAllocator(Reserve reserve, MakeHeap make_heap)
      : reserve_(std::move(reserve)), make_heap_(make_heap) {}
  ~OrderedAllocator() override;

  void trim(Stream& stream) override;
  [[nodiscard]] AllocatorStatistics statistics() const override;

 private:
  /// Memory that one stream may use at once, and any other after `last_free`.
  struct Lane {
    std::shared_ptr<Timeline> timeline;
    std::unique_ptr<Heap> heap;
    Timeline::Moment last_free = 0;

    [[nodiscard]] bool is_idle() const { return timeline->has_passed(last_free); }
  };

  struct LiveBlock {
    Range range;
    std::size_t bytes;
  };

  struct PlaceHash {
    std::size_t operator()(Place place) const noexcept {
      return (std::bit_cast<std::uintptr_t>(place.handle) + place.offset) / alignment;
    }
  };

  Span<std::byte> allocate_bytes(Stream& stream, std::size_t bytes) override;
  void deallocate_bytes(Stream& stream, Span<std::byte> block) override;

  [[nodiscard]] Lane& lane_of(Stream& stream);
  [[nodiscard]] Range find_block(Lane& own, StreamImpl& stream, std::size_t size);
  [[nodiscard]] std::optional<Range> take_from_idle_lanes(Lane& own, std::size_t size);
  [[nodiscard]] Range take_or_grow(Lane& own, std::size_t size);
  void release_spare(Lane& own);

  /// Empties and forgets the other lanes that `may_take` accepts, and returns their memory.
  template <class MayTake>
  [[nodiscard]] std::vector<Range> dissolve_others(const Lane& own, MayTake may_take);

  mutable std::mutex mutex_;
  Reserve reserve_;
  MakeHeap make_heap_;
  std::list<Lane> lanes_;
  std::unordered_map<Place, LiveBlock, PlaceHash> live_;
  AllocatorStatistics statistics_;
};

}  // namespace peakline::detail
