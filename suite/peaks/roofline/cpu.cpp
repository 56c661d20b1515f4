#include <algorithm>

#include "peaks/roofline/roofline.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "peaks/roofline/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace peakline::suite::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// `ahead` is fetched meanwhile, since the CPU's own prefetcher rests while the steps run.
template <class T>
Word mix_tile(const Mix<T>& mix, const T* tile, const T* ahead) {
  constexpr hn::ScalableTag<T> tag;
  constexpr std::size_t lanes = hn::MaxLanes(tag);
  constexpr std::size_t vectors = Mix<T>::vectors;
  constexpr std::size_t sum_chains = 4;
  const auto factor = hn::Set(tag, mix.factor);
  const auto term = hn::Set(tag, mix.term);
  hn::Vec<decltype(tag)> totals[sum_chains] = {hn::Zero(tag), hn::Zero(tag), hn::Zero(tag),
                                               hn::Zero(tag)};
  for (std::size_t first = 0; first < Mix<T>::tile_size; first += vectors * lanes) {
    hn::Vec<decltype(tag)> values[vectors];
    for (std::size_t i = 0; i < vectors; ++i) {
      values[i] = hn::Load(tag, tile + first + i * lanes);
    }
    for (std::size_t i = 0; i < vectors * lanes; i += 64 / sizeof(T)) {
      __builtin_prefetch(ahead + first + i, 0, 2);
    }
    for (unsigned step = 1; step < mix.steps; ++step) {
      for (auto& value : values) {
        value = hn::MulAdd(value, factor, term);
      }
    }
    for (std::size_t i = 0; i < vectors; ++i) {
      totals[i % sum_chains] = hn::MulAdd(values[i], factor, totals[i % sum_chains]);
    }
  }
  Word sum = 0;
  for (const auto& total : totals) {
    sum += static_cast<Word>(hn::GetLane(hn::SumOfLanes(tag, total)));
  }
  return sum;
}

template <class T>
void mix_tiles(const Mix<T>& mix) {
  constexpr std::size_t size = Mix<T>::tile_size;
  constexpr std::size_t lead = 8192 / sizeof(T);  // into L2; 5% faster than 4096 into L1 on a Xeon
  const T* const input = mix.input.data();
  const std::size_t last_start = mix.input.size() - size;
  Word* const sums = mix.tile_sums.data();
  cpu::parallel_for(mix.tile_sums.size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t tile = first; tile < last; ++tile) {
      sums[tile] =
          mix_tile(mix, input + tile * size, input + std::min(tile * size + lead, last_start));
    }
  });
}

}  // namespace

void mix_floats(const Mix<float>& mix) { mix_tiles(mix); }
void mix_doubles(const Mix<double>& mix) { mix_tiles(mix); }

}  // namespace peakline::suite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::suite {

HWY_EXPORT(mix_floats);
HWY_EXPORT(mix_doubles);

void run_mix_cpu(const Mix<float>& mix) { HWY_DYNAMIC_DISPATCH(mix_floats)(mix); }
void run_mix_cpu(const Mix<double>& mix) { HWY_DYNAMIC_DISPATCH(mix_doubles)(mix); }

}  // namespace peakline::suite
#endif
