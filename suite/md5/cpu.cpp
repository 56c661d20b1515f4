#include <peakline/cpu.hpp>

#include "md5/search.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "md5/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace peakline::suite::HWY_NAMESPACE {
namespace {

#include <peakline/detail/lanes/cpu.inl>
#include <peakline/detail/lanes/md5.inl>

/// A step waits for the one before, so several vectors take turns.
constexpr uint32_t keys_at_once = 5;

#include "md5/sweep.inl"

}  // namespace

void sweep_chunk(const KeySweep& sweep, std::size_t chunk) {
  ChunkTally total{};
  for (uint32_t row = 0; row < chunk_rows; row += lane_count) {
    const Word rows = lane_numbers() + static_cast<uint32_t>(chunk * chunk_rows + row);
    const RowTally tally =
        search_rows(rows, sweep.keys, sweep.digest.data(), sweep.hashes_whole, 1);
    for (int lane = 0; lane < lane_count; ++lane) {
      total.keys += tally.keys[lane];
      total.checksum += tally.checksum[lane];
      if (tally.found[lane] != 0) {
        *sweep.found.data() = tally.found[lane] - 1;
      }
    }
  }
  sweep.tallies.data()[chunk] = total;
}

}  // namespace peakline::suite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::suite {

HWY_EXPORT(sweep_chunk);

void sweep_cpu(const KeySweep& sweep) {
  cpu::parallel_for(sweep.tallies.size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t chunk = first; chunk < last; ++chunk) {
      HWY_DYNAMIC_DISPATCH(sweep_chunk)(sweep, chunk);
    }
  });
}

}  // namespace peakline::suite
#endif
