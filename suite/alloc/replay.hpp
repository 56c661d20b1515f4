#pragma once

// Peers include this file and link none of the suite, so what they call is defined here.

#include <algorithm>
#include <memory>
#include <peakline/allocator.hpp>
#include <peakline/benchmark.hpp>
#include <vector>

#include "alloc/trace.hpp"

namespace peakline::suite {

/// The problem of `alloc`: make a trace's calls.
class Replay {
 public:
  explicit Replay(Case& setup);

  [[nodiscard]] Work work() const { return {.amount = static_cast<double>(blocks_.size())}; }
  [[nodiscard]] Mismatch check(Stream& stream) const;

  /// The timed call.
  [[nodiscard]] auto through(std::shared_ptr<Allocator> allocator) {
    return [this, allocator = std::move(allocator)](Stream& stream) { run(stream, *allocator); };
  }

 private:
  /// What the replay that is checked notes down.
  struct Watch {
    bool is_on = false;
    std::size_t peak_reserved_bytes = 0;
  };

  void run(Stream& stream, Allocator& allocator) {
    const bool is_watched = watch_.is_on;
    if (is_watched) {
      note_reserve(allocator);
    }
    std::size_t done = 0;
    try {
      for (; done < trace_.steps.size(); ++done) {
        const auto [block, is_free] = trace_.steps[done];
        if (is_free) {
          if (is_watched) {
            read_tags(stream, block);
          }
          allocator.deallocate(stream, blocks_[block]);
        } else {
          blocks_[block] = allocator.allocate<std::uint8_t>(stream, trace_.block_bytes[block]);
          if (is_watched) {
            write_tags(stream, block);
            note_reserve(allocator);
          }
        }
      }
    } catch (const OutOfMemory&) {
      abandon(stream, allocator, done);
      throw;
    }
  }

  /// Leaves the memory to the other implementations.
  void abandon(Stream& stream, Allocator& allocator, std::size_t failed_step) {
    watch_.is_on = false;
    for (std::size_t step = failed_step; step < trace_.steps.size(); ++step) {
      const auto [block, is_free] = trace_.steps[step];
      if (is_free && block < trace_.steps[failed_step].block) {
        allocator.deallocate(stream, blocks_[block]);
      }
    }
    stream.synchronize();
    allocator.trim(stream);
  }

  void note_reserve(const Allocator& allocator) {
    const AllocatorStatistics now = allocator.statistics();
    watch_.peak_reserved_bytes =
        std::max({watch_.peak_reserved_bytes, now.reserved_bytes, now.peak_reserved_bytes});
  }

  // Some blocks carry a tag in their first and last byte for as long as they live. Tagging all
  // would have the CPU clear gigabytes of pages.
  [[nodiscard]] static std::uint8_t tag_of(std::size_t tagged) {
    return static_cast<std::uint8_t>(tagged + 1);
  }

  void write_tags(Stream& stream, std::size_t block) const {
    if (block % tag_stride_ == 0) {
      for (const std::size_t at : {std::size_t{0}, trace_.block_bytes[block] - 1}) {
        fill_bytes(stream, blocks_[block].subspan(at, 1), tag_of(block / tag_stride_));
      }
    }
  }

  void read_tags(Stream& stream, std::size_t block) const {
    if (block % tag_stride_ == 0) {
      std::size_t to = block / tag_stride_ * 2;
      for (const std::size_t at : {std::size_t{0}, trace_.block_bytes[block] - 1}) {
        copy(stream, blocks_[block].subspan(at, 1), tags_.subspan(to++, 1));
      }
    }
  }

  Case* setup_;
  Trace trace_;
  std::vector<Span<std::uint8_t>> blocks_;
  std::size_t tag_stride_;
  Span<std::uint8_t> tags_;
  Watch watch_;
};

}  // namespace peakline::suite
