#pragma once

#include "kernels/sort/cuda/job.cuh"

namespace peakline::detail::radix {

/// Tells a tile where its items with this thread's digit go, by decoupled look-back (Onesweep:
/// Adinets and Merrill, 2022). An entry is a count above a stamp, which names the phase, so that
/// passes need not clear it, and says whether the count includes all that come earlier.
class TileEntry {
 public:
  __device__ TileEntry(Count* entries, unsigned tile, unsigned phase)
      : entry_(entries + std::size_t{tile} * digits + threadIdx.x),
        tile_(tile),
        stamp_((phase + 1) * 2) {}

  __device__ void post_own(unsigned count) const {
    store_relaxed(entry_, Count{count} << stamp_bits | stamp_);
  }

  __device__ void post_running(Count count) const {
    store_relaxed(entry_, count << stamp_bits | stamp_ | is_running);
  }

  /// For any tile but the first.
  [[nodiscard]] __device__ Count sum_of_earlier() const {
    Count sum = 0;
    for (unsigned behind = 1;; behind += window) {
      const auto address = [&](unsigned i) {
        return entry_ - std::size_t{min(behind + i, tile_)} * digits;
      };
      Count read[window];
#pragma unroll
      for (unsigned i = 0; i < window; ++i) {
        read[i] = load_relaxed(address(i));
      }
#pragma unroll
      for (unsigned i = 0; i < window; ++i) {
        while ((read[i] & stamp_mask & ~is_running) != stamp_) {
          read[i] = load_relaxed(address(i));
        }
        sum += read[i] & ~stamp_mask;
        if ((read[i] & is_running) != 0) {
          return sum >> stamp_bits;
        }
      }
    }
  }

 private:
  static constexpr unsigned window = 4;  ///< entries read at once; more crowd L2
  static constexpr unsigned stamp_bits = 8;
  static constexpr Count stamp_mask = (Count{1} << stamp_bits) - 1;
  static constexpr Count is_running = 1;

  Count* entry_;
  unsigned tile_;
  unsigned stamp_;
};

}  // namespace peakline::detail::radix
