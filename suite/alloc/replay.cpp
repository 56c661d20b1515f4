#include "alloc/replay.hpp"

#include <fmt/format.h>

#include <bit>
#include <iterator>
#include <map>
#include <utility>

namespace peakline::suite {
namespace {

/// A buffer and an offset on OpenCL; elsewhere zero and an address.
using Position = std::pair<std::uintptr_t, std::size_t>;

Position position_of(const detail::Bytes& block) {
  const auto handle = std::bit_cast<std::uintptr_t>(block.handle);
  return block.backend == Backend::opencl ? Position(handle, block.offset)
                                          : Position(0, handle + block.offset);
}

Mismatch find_overlap(const Trace& trace, const std::vector<Span<std::uint8_t>>& blocks) {
  std::map<Position, std::size_t> live;
  for (const auto [block, is_free] : trace.steps) {
    const Position start = position_of(blocks[block].bytes());
    if (is_free) {
      live.erase(start);
      continue;
    }
    if (blocks[block].size() != trace.block_bytes[block]) {
      return fmt::format("block {} has {} bytes, not {}", block, blocks[block].size(),
                         trace.block_bytes[block]);
    }
    // Live blocks are apart, so only the last that starts before this one's end can reach it.
    const auto after = live.lower_bound({start.first, start.second + blocks[block].size()});
    if (after != live.begin()) {
      const auto& [other_start, other] = *std::prev(after);
      if (Position(other_start.first, other_start.second + blocks[other].size()) > start) {
        return fmt::format("block {} overlaps block {}, which is live", block, other);
      }
    }
    live.emplace(start, block);
  }
  return std::nullopt;
}

std::size_t peak_live_bytes(const Trace& trace) {
  std::size_t live = 0;
  std::size_t peak = 0;
  for (const auto [block, is_free] : trace.steps) {
    live = is_free ? live - trace.block_bytes[block] : live + trace.block_bytes[block];
    peak = std::max(peak, live);
  }
  return peak;
}

constexpr std::size_t most_tagged_blocks = 32;

}  // namespace

Replay::Replay(Case& setup)
    : setup_(&setup),
      trace_(make_trace(setup.text("pattern"), setup.size("live"),
                        setup.has("seed") ? setup.size("seed") : 0)),
      blocks_(trace_.block_bytes.size()),
      tag_stride_(blocks_.size() / most_tagged_blocks + 1),
      tags_(setup.output<std::uint8_t>(2 * ((blocks_.size() - 1) / tag_stride_ + 1))) {
  setup.counter("clock", "host");
  setup.counter("peak_live_bytes", static_cast<std::int64_t>(peak_live_bytes(trace_)));
  setup.poison_with([this](Stream&) { watch_ = {.is_on = true}; });
}

Mismatch Replay::check(Stream& stream) const {
  if (Mismatch overlap = find_overlap(trace_, blocks_)) {
    return overlap;
  }
  if (const Mismatch lost =
          check_each(stream, tags_, [](std::size_t i) { return tag_of(i / 2); })) {
    return "a block lost the tag that was written to it: " + *lost;
  }
  if (const std::size_t reserved = watch_.peak_reserved_bytes; reserved != 0) {
    const double utilisation =
        static_cast<double>(peak_live_bytes(trace_)) / static_cast<double>(reserved);
    setup_->counter("peak_reserved_bytes", static_cast<std::int64_t>(reserved));
    setup_->counter("utilisation", utilisation);
    setup_->remark(fmt::format("utilisation {:.3f}", utilisation));
  }
  return std::nullopt;
}

}  // namespace peakline::suite
