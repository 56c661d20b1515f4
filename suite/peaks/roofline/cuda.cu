#include <peakline/cuda/runtime.cuh>

#include "peaks/block_sum.cuh"
#include "peaks/roofline/roofline.hpp"

namespace peakline::suite {
namespace {

template <class T>
__global__ void __launch_bounds__(gpu_group_size)
    mix_tiles(const uint4* input, Word* sums, unsigned steps, T factor, T term) {
  constexpr std::size_t vectors = Mix<T>::vectors;
  constexpr std::size_t lanes = sizeof(uint4) / sizeof(T);
  static_assert(vectors * lanes * gpu_group_size == Mix<T>::tile_size);
  T values[vectors * lanes];
#pragma unroll
  for (std::size_t i = 0; i < vectors; ++i) {
    const uint4 bits = __ldcs(input + (blockIdx.x * vectors + i) * gpu_group_size + threadIdx.x);
    memcpy(values + i * lanes, &bits, sizeof bits);
  }
#pragma unroll 8
  for (unsigned step = 1; step < steps; ++step) {
#pragma unroll
    for (T& value : values) {
      value = fma(value, factor, term);
    }
  }
  T total = 0;
#pragma unroll
  for (const T value : values) {
    total = fma(value, factor, total);
  }
  write_block_sum(static_cast<Word>(total), sums);
}

template <class T>
void launch_mix(Stream& stream, const Mix<T>& mix) {
  mix_tiles<<<static_cast<unsigned>(mix.tile_sums.size()), gpu_group_size, 0, cu::handle(stream)>>>(
      reinterpret_cast<const uint4*>(mix.input.data()), mix.tile_sums.data(), mix.steps, mix.factor,
      mix.term);
  cu::check_launch("peak.roofline");
}

}  // namespace

void run_mix_cuda(Stream& stream, const Mix<float>& mix) { launch_mix(stream, mix); }
void run_mix_cuda(Stream& stream, const Mix<double>& mix) { launch_mix(stream, mix); }

}  // namespace peakline::suite
