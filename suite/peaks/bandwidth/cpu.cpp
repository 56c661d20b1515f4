#include <hwy/cache_control.h>

#include <algorithm>

#include "peaks/bandwidth/bandwidth.hpp"
#include "suite.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "peaks/bandwidth/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace peakline::suite::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t line_words = 16;
constexpr hn::CappedTag<Word, line_words> words;
constexpr hn::CappedTag<float, line_words> floats;
constexpr std::size_t lanes = hn::MaxLanes(words);

/// Writes `vector_at(index)` with streaming stores, which do not read the line in first.
template <class Tag, class T, class VectorAt>
void stream_out(Tag tag, Span<T> output, VectorAt vector_at) {
  cpu::parallel_for(
      output.size() / line_words, [=, to = output.data()](std::size_t first, std::size_t last) {
        const VectorAt own = vector_at;  // a local copy, which the stores cannot alias
        T* const destination = to;
        for (std::size_t index = first * line_words; index < last * line_words; index += lanes) {
          hn::Stream(own(index), tag, destination + index);
        }
        hwy::FlushStream();
      });
}

/// Sums `Tiles` adjacent tiles side by side, `length` words of each.
template <std::size_t Tiles>
void sum_tiles(const Word* data, std::size_t length, Word* results) {
  hn::Vec<decltype(words)> sums[Tiles];
  for (auto& sum : sums) {
    sum = hn::Zero(words);
  }
  for (std::size_t index = 0; index < length; index += lanes) {
    for (std::size_t tile = 0; tile < Tiles; ++tile) {
      sums[tile] = hn::Add(sums[tile], hn::Load(words, data + tile * Read::tile_words + index));
    }
  }
  for (std::size_t tile = 0; tile < Tiles; ++tile) {
    results[tile] = hn::GetLane(hn::SumOfLanes(words, sums[tile]));
  }
}

}  // namespace

void run_read(const Read& job) {
  constexpr std::size_t streams = 4;  // 15% faster than one on an AMD Zen 3
  constexpr std::size_t size = Read::tile_words;
  const Word* const input = job.input.data();
  const std::size_t count = job.input.size();
  Word* const sums = job.tile_sums.data();
  cpu::parallel_for(job.tile_sums.size(), [&](std::size_t tile, std::size_t last) {
    for (; tile + streams <= std::min(last, count / size); tile += streams) {
      sum_tiles<streams>(input + tile * size, size, sums + tile);
    }
    for (; tile < last; ++tile) {
      sum_tiles<1>(input + tile * size, std::min(size, count - tile * size), sums + tile);
    }
  });
}

void run_write(const Write& job) {
  const auto within_vector = hn::Mul(hn::Iota(words, 0), hn::Set(words, Write::multiplier));
  stream_out(words, job.output, [within_vector](std::size_t index) HWY_ATTR {
    return hn::Add(within_vector, hn::Set(words, static_cast<Word>(index) * Write::multiplier));
  });
}

void run_copy(const Copy& job) {
  stream_out(words, job.output, [input = job.input.data()](std::size_t index) HWY_ATTR {
    return hn::Load(words, input + index);
  });
}

void run_triad(const Triad& job) {
  stream_out(floats, job.output,
             [first = job.first.data(), second = job.second.data()](std::size_t index) HWY_ATTR {
               return hn::MulAdd(hn::Load(floats, second + index), hn::Set(floats, Triad::scale),
                                 hn::Load(floats, first + index));
             });
}

}  // namespace peakline::suite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::suite {

HWY_EXPORT(run_read);
HWY_EXPORT(run_write);
HWY_EXPORT(run_copy);
HWY_EXPORT(run_triad);

void implement_bandwidth_cpu(Registry& registry) {
  const Implementation own = ours(Backend::cpu);
  registry.implement<Read>(own, [](Read& job, Stream&) { HWY_DYNAMIC_DISPATCH(run_read)(job); });
  registry.implement<Write>(own, [](Write& job, Stream&) { HWY_DYNAMIC_DISPATCH(run_write)(job); });
  registry.implement<Copy>(own, [](Copy& job, Stream&) { HWY_DYNAMIC_DISPATCH(run_copy)(job); });
  registry.implement<Triad>(own, [](Triad& job, Stream&) { HWY_DYNAMIC_DISPATCH(run_triad)(job); });
}

}  // namespace peakline::suite
#endif
