#include "peaks/sweep/sweep.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "peaks/sweep/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace peakline::suite::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

Word sweep_tiles(const Word* words, const Sweep& sweep, unsigned group) {
  constexpr hn::ScalableTag<Word> tag;
  constexpr std::size_t lanes = hn::MaxLanes(tag);
  constexpr std::size_t chains = 4;  // a core loads up to three vectors a clock
  const unsigned first = sweep.first(group);
  const unsigned end = sweep.end(group);
  hn::Vec<decltype(tag)> sums[chains] = {hn::Zero(tag), hn::Zero(tag), hn::Zero(tag),
                                         hn::Zero(tag)};
  unsigned tile = sweep.start(group);
  for (unsigned left = (end - first) * sweep.passes; left > 0; --left) {
    const Word* const data = words + tile * Sweep::tile_words;
#pragma GCC unroll 4
    for (std::size_t index = 0; index < Sweep::tile_words; index += chains * lanes) {
      for (std::size_t chain = 0; chain < chains; ++chain) {
        sums[chain] = hn::Add(sums[chain], hn::Load(tag, data + index + chain * lanes));
      }
    }
    tile = tile + 1 == end ? first : tile + 1;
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
  return [words = job.words.data(), sums = job.sums.data()](Stream&, const Sweep& sweep) {
    cpu::parallel_for(sweep.groups, [&](std::size_t first, std::size_t last) {
      for (auto group = static_cast<unsigned>(first); group < last; ++group) {
        sums[group] = HWY_DYNAMIC_DISPATCH(sweep_tiles)(words, sweep, group);
      }
    });
  };
}

}  // namespace peakline::suite
#endif
