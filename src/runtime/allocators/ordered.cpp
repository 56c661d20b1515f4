#include "runtime/allocators/ordered.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <peakline/error.hpp>

namespace peakline::detail {
namespace {

/// The same for every span that starts at one byte, however the caller made it.
Place key_of(const Bytes& block) {
  if (!has_pointers(block.backend)) {
    return {block.handle, block.offset};
  }
  return {nullptr, std::bit_cast<std::uintptr_t>(block.handle) + block.offset};
}

void add_all(Heap& heap, const std::vector<Range>& ranges) {
  for (const Range& range : ranges) {
    heap.add(range);
  }
}

}  // namespace

OrderedAllocator::~OrderedAllocator() {
  if (reserve_.releases_in_order()) {
    return;
  }
  try {
    for (const Lane& lane : lanes_) {
      lane.timeline->wait_for(lane.last_free);
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a faulted device runs nothing
  }
}

Span<std::byte> OrderedAllocator::allocate_bytes(Stream& stream, std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  Lane& own = lane_of(stream);
  if (stream.impl().is_captured()) {
    throw Unsupported(
        "allocate: the stream is being captured, and the graph would go on using the block after "
        "it was freed; allocate before the capture");
  }
  const Range range = find_block(own, stream.impl(), own.heap->block_size(bytes));
  const Bytes block{reserve_.device().info().backend, range.start.handle, range.start.offset,
                    bytes};
  live_.emplace(key_of(block), LiveBlock{range, bytes});
  ++statistics_.allocations;
  statistics_.live_bytes += bytes;
  statistics_.peak_live_bytes = std::max(statistics_.peak_live_bytes, statistics_.live_bytes);
  return Span<std::byte>(block);
}

void OrderedAllocator::deallocate_bytes(Stream& stream, Span<std::byte> block) {
  const std::scoped_lock lock(mutex_);
  Lane& own = lane_of(stream);
  const auto live = live_.find(key_of(block.bytes()));
  if (live == live_.end() || live->second.bytes != block.size()) {
    throw InvalidArgument(fmt::format(
        "deallocate: these {} bytes are not a whole block of this allocator, or are already free",
        block.size()));
  }
  own.heap->put_back(live->second.range);
  own.last_free = own.timeline->now();
  statistics_.live_bytes -= block.size();
  live_.erase(live);
}

void OrderedAllocator::trim(Stream& stream) {
  const std::scoped_lock lock(mutex_);
  release_spare(lane_of(stream));
}

AllocatorStatistics OrderedAllocator::statistics() const {
  const std::scoped_lock lock(mutex_);
  AllocatorStatistics statistics = statistics_;
  statistics.reserved_bytes = reserve_.bytes();
  return statistics;
}

OrderedAllocator::Lane& OrderedAllocator::lane_of(Stream& stream) {
  const StreamImpl& impl = stream.impl();
  if (const auto lane = std::ranges::find(lanes_, impl.timeline(), &Lane::timeline);
      lane != lanes_.end()) {
    return *lane;
  }
  if (&impl.device() != &reserve_.device()) {
    const std::string& ours = reserve_.device().info().id;
    const std::string& theirs = impl.device().info().id;
    throw InvalidArgument(fmt::format("the allocator is for {}, but the stream is on {}{}", ours,
                                      theirs, ours == theirs ? " in another context" : ""));
  }
  return lanes_.emplace_back(Lane{.timeline = impl.timeline(), .heap = make_heap_()});
}

template <class MayTake>
std::vector<Range> OrderedAllocator::dissolve_others(const Lane& own, MayTake may_take) {
  std::vector<Range> ranges;
  lanes_.remove_if([&](const Lane& lane) {
    const bool is_taken = &lane != &own && may_take(lane);
    if (is_taken) {
      lane.heap->drain_into(ranges);
    }
    return is_taken;
  });
  return ranges;
}

Range OrderedAllocator::find_block(Lane& own, StreamImpl& stream, std::size_t size) {
  if (const auto block = own.heap->take(size)) {
    return *block;
  }
  if (const auto block = take_from_idle_lanes(own, size)) {
    return *block;
  }
  try {
    return take_or_grow(own, size);
  } catch (const OutOfMemory&) {
    release_spare(own);
  }
  try {
    return take_or_grow(own, size);
  } catch (const OutOfMemory&) {
    // The last resort, since it makes this stream's work wait for other streams'.
    add_all(*own.heap, dissolve_others(own, [&](const Lane& lane) {
      return lane.timeline->hold_until(lane.last_free, stream);
    }));
    own.last_free = own.timeline->now();
  }
  if (const auto block = own.heap->take(size)) {
    return *block;
  }
  release_spare(own);
  return take_or_grow(own, size);
}

std::optional<Range> OrderedAllocator::take_from_idle_lanes(Lane& own, std::size_t size) {
  // One block if that will do: two streams that took all would pass it to and fro.
  for (const Lane& lane : lanes_) {
    if (&lane != &own && !lane.timeline->is_closed() && lane.is_idle()) {
      if (const auto block = lane.heap->take(size)) {
        return block;
      }
    }
  }
  add_all(*own.heap, dissolve_others(own, std::mem_fn(&Lane::is_idle)));
  return std::nullopt;
}

Range OrderedAllocator::take_or_grow(Lane& own, std::size_t size) {
  for (;;) {
    if (const auto block = own.heap->take(size)) {
      return *block;
    }
    own.heap->add(reserve_.grow(own.heap->shortfall(size, reserve_.end())));
    statistics_.peak_reserved_bytes = std::max(statistics_.peak_reserved_bytes, reserve_.bytes());
  }
}

void OrderedAllocator::release_spare(Lane& own) {
  std::vector<Range> spare = dissolve_others(own, std::mem_fn(&Lane::is_idle));
  if (reserve_.releases_in_order() || own.is_idle()) {
    own.heap->drain_into(spare);
  }
  spare = reserve_.release_within(std::move(spare));
  own.heap->drain_into(spare);  // what cannot be released can at least be joined
  add_all(*own.heap, spare);
}

}  // namespace peakline::detail
