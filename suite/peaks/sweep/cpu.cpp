#include "peaks/sweep/sweep.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "peaks/sweep/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace peakline::suite::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

Word sweep_tiles(const Word* words, Route route, unsigned passes) {
  constexpr hn::ScalableTag<Word> tag;
  constexpr std::size_t lanes = hn::MaxLanes(tag);
  constexpr std::size_t chains = 4;  // a core loads up to three vectors a clock
  hn::Vec<decltype(tag)> sums[chains] = {hn::Zero(tag), hn::Zero(tag), hn::Zero(tag),
                                         hn::Zero(tag)};
  unsigned tile = route.start;
  for (unsigned left = route.tiles * passes; left > 0; --left) {
    const Word* const data = words + (route.first + tile) * Sweep::tile_words;
#pragma GCC unroll 4
    for (std::size_t index = 0; index < Sweep::tile_words; index += chains * lanes) {
      for (std::size_t chain = 0; chain < chains; ++chain) {
        sums[chain] = hn::Add(sums[chain], hn::Load(tag, data + index + chain * lanes));
      }
    }
    tile = route.after(tile);
  }
  return hn::GetLane(
      hn::SumOfLanes(tag, hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3]))));
}

}  // namespace peakline::suite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::suite {

HWY_EXPORT(sweep_tiles);

PeakKernel<Sweep> cache_kernel_cpu(const Cache& job) {
  return [words = job.words.data()](Stream& /*stream*/, const Sweep& sweep) {
    cpu::parallel_for(sweep.sums.size(), [&](std::size_t first, std::size_t last) {
      for (std::size_t group = first; group < last; ++group) {
        sweep.sums.data()[group] =
            HWY_DYNAMIC_DISPATCH(sweep_tiles)(words, sweep.routes.data()[group], sweep.passes);
      }
    });
  };
}

}  // namespace peakline::suite
#endif
