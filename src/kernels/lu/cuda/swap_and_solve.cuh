#pragma once

#include <algorithm>

#include "kernels/lu/cuda/chain.cuh"
#include "kernels/lu/cuda/low_band.cuh"
#include "kernels/lu/cuda/tall_band.cuh"

namespace peakline::detail::lu_kernels {

inline constexpr unsigned band_warps = 4;

/// Few columns are spread over the whole GPU, since scattered rows are slow to reach.
template <class Worker, class T>
[[nodiscard]] BandParts cut_band(const CudaTraits& gpu, const Band<T>& band, std::size_t batch,
                                 unsigned warps) {
  constexpr std::size_t static_bytes = 1024;
  const std::size_t count = batch * (band.solved.count + band.swapped.count);
  unsigned columns = warps * Worker::columns_a_warp;
  while (columns > narrowest_part &&
         (count <= std::size_t{columns / 2} * gpu.multiprocessors ||
          Worker::shared_bytes(band.height, columns) > gpu.shared_bytes - static_bytes)) {
    columns /= 2;
  }
  return {band.solved, band.swapped, columns};
}

template <class Worker, class T>
__global__ void __launch_bounds__(band_warps* warp_size)
    swap_and_solve(const __grid_constant__ Band<T> band, BandParts parts) {
  auto& worker = *dynamic_shared<Worker>();
  const unsigned matrix = blockIdx.x / parts.count();
  begin_turn();
  worker.prepare(band, matrix);
  worker.take(band, matrix, parts[blockIdx.x % parts.count()]);
}

template <class Worker, class T>
void launch_band_by(const Chain& chain, const Band<T>& band, std::size_t batch) {
  const BandParts parts = cut_band<Worker>(chain.gpu(), band, batch, band_warps);
  if (parts.count() != 0 && band.height != 0) {
    chain.launch(swap_and_solve<Worker, T>,
                 {.blocks = batch * parts.count(),
                  .threads = band_warps * warp_size,
                  .shared_bytes = Worker::shared_bytes(band.height, parts.columns())},
                 band, parts);
  }
}

template <Triangle triangle, class T>
void launch_band(const Chain& chain, const Band<T>& band, std::size_t batch) {
  if (band.height <= warp_size) {
    launch_band_by<LowBand<T, triangle>>(chain, band, batch);
  } else {
    launch_band_by<TallBand<T, triangle>>(chain, band, batch);
  }
}

}  // namespace peakline::detail::lu_kernels
