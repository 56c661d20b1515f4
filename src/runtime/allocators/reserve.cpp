#include "runtime/allocators/reserve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <limits>
#include <peakline/error.hpp>

#include "support/arithmetic.hpp"
#include "support/units.hpp"

namespace peakline::detail {
namespace {

std::vector<Range> join_neighbours(std::vector<Range> ranges) {
  std::ranges::sort(ranges, {}, &Range::start);
  std::vector<Range> joined;
  for (const Range& range : ranges) {
    if (!joined.empty() && joined.back().end() == range.start) {
      joined.back().size += range.size;
    } else {
      joined.push_back(range);
    }
  }
  return joined;
}

Range whole(const Allocation& memory) {
  return {{memory.bytes.handle, memory.bytes.offset}, memory.bytes.size};
}

}  // namespace

Reserve::Reserve(DeviceImpl& device, std::size_t limit_bytes)
    : device_(&device), limit_bytes_(std::min(limit_bytes, device.info().memory_bytes)) {}

Reserve::Reserve(StreamImpl& stream)
    : device_(&stream.device()),
      only_stream_(&stream),
      limit_bytes_(std::numeric_limits<std::size_t>::max()) {}

bool Reserve::releases_in_order() const {
  return only_stream_ != nullptr || device_->info().backend != Backend::cuda;
}

Range Reserve::grow(std::size_t bytes) {
  Piece piece = obtain(bytes);
  const Range range = piece.range;
  pieces_.emplace(range.start, std::move(piece));
  bytes_ += range.size;
  return range;
}

Reserve::Piece Reserve::obtain(std::size_t bytes) {
  if (only_stream_ != nullptr) {
    const Allocation memory = only_stream_->allocate_in_order(bytes);
    return {whole(memory), memory.owner};
  }
  bytes = round_up(bytes, AddressSpace::page);
  if (bytes > limit_bytes_ - bytes_) {
    throw OutOfMemory(fmt::format("an allocator on {} needs {} more, but holds {} and may hold {}",
                                  device_->info().id, format_bytes(static_cast<double>(bytes)),
                                  format_bytes(static_cast<double>(bytes_)),
                                  format_bytes(static_cast<double>(limit_bytes_))));
  }
  if (!space_ || bytes > space_->size() - space_used_) {
    // Addresses released between two pieces stay unused, so leave room beyond the limit.
    space_ = device_->reserve_addresses(round_up(2 * limit_bytes_, AddressSpace::page));
    space_used_ = 0;
  }
  if (!space_) {
    return obtain_buffer(bytes);
  }
  Piece piece{{end(), bytes}, space_->back(space_used_, bytes)};
  space_used_ += bytes;
  return piece;
}

Reserve::Piece Reserve::obtain_buffer(std::size_t bytes) const {
  // Holes in separate buffers cannot join, so a large reserve takes large buffers.
  constexpr std::size_t share = 16;
  const std::size_t roomy =
      std::min(bytes_ / share, limit_bytes_ - bytes_) / AddressSpace::page * AddressSpace::page;
  Allocation memory;
  try {
    memory = allocate(Device(*device_), std::max(bytes, roomy), 1);
  } catch (const OutOfMemory&) {
    memory = allocate(Device(*device_), bytes, 1);
  }
  return {whole(memory), memory.owner};
}

std::vector<Range> Reserve::release_within(std::vector<Range> spare) {
  std::vector<Range> rest;
  const auto keep = [&](Place from, Place to) {
    if (from != to) {
      rest.push_back({from, to.offset - from.offset});
    }
  };
  for (const Range& range : join_neighbours(std::move(spare))) {
    Place kept_from = range.start;
    for (auto piece = pieces_.lower_bound(range.start);
         piece != pieces_.end() && piece->second.range.end() <= range.end();
         piece = pieces_.erase(piece)) {
      keep(kept_from, piece->first);
      kept_from = piece->second.range.end();
      bytes_ -= piece->second.range.size;
    }
    keep(kept_from, range.end());
  }
  rewind();
  return rest;
}

void Reserve::rewind() {
  const auto next = pieces_.lower_bound(end());
  const Place last = next == pieces_.begin() ? Place{} : std::prev(next)->second.range.end();
  space_used_ = last.handle == end().handle ? last.offset : 0;
}

}  // namespace peakline::detail
