#pragma once

#include <algorithm>

#include "kernels/lu/cuda/band_columns.cuh"
#include "kernels/lu/cuda/chain.cuh"
#include "support/arithmetic.hpp"

namespace peakline::detail::lu_kernels {

/// Of each matrix's blocks, the first take the columns that are solved.
struct BandBlocks {
  unsigned solving;
  unsigned all;
  unsigned columns;  ///< of each; warps that are left without any still help with the rest
};

template <class T, unsigned Layers, Triangle triangle>
__global__ void __launch_bounds__(most_band_warps* warp_size, 2)
    swap_and_solve(const __grid_constant__ Band<T> band, BandBlocks blocks) {
  using Slab = TriangleSlab<T, Layers>;
  constexpr unsigned stages = Layers == 1 ? 1 : 2;
  __shared__ Moves<Layers * warp_size> moves;
  __shared__ Slab slabs[stages];
  const unsigned matrix = blockIdx.x / blocks.all;
  const unsigned block = blockIdx.x % blocks.all;
  const bool solves = block < blocks.solving;
  const Columns all = solves ? band.solved : band.swapped;
  // The shuffle tells the compiler that the lanes agree.
  const unsigned in_block = cu::shuffle(warp_index(), 0) * columns_a_warp;
  const unsigned skipped = (solves ? block : block - blocks.solving) * blocks.columns + in_block;
  const bool has_columns = in_block < blocks.columns && skipped < all.count;
  BandColumns<T, Layers, triangle> columns(
      band, matrix, {.first = all.first + skipped, .count = has_columns ? all.count - skipped : 0});

  begin_turn();
  if (solves) {
    slabs[0].template start<triangle>(band, matrix, 0);
  }
  moves.work_out(band, matrix);
  columns.load(moves);
#pragma unroll
  for (unsigned layer = 0; layer < Layers; ++layer) {
#pragma unroll 1
    for (unsigned first = layer * warp_size;
         solves && first < min((layer + 1) * warp_size, band.height); first += Slab::depth) {
      const unsigned stage = first / Slab::depth % stages;
      await_slab<0>();
      if constexpr (stages > 1) {
        slabs[1 - stage].template start<triangle>(band, matrix, first + Slab::depth);
      }
      columns.substitute(slabs[stage], layer, first % warp_size);
    }
  }
  columns.store();
}

inline constexpr unsigned tallest_band = 8 * warp_size;

template <Triangle triangle, class T>
void launch_band(const Chain& chain, const Band<T>& band, std::size_t batch) {
  const std::size_t count = band.solved.count + band.swapped.count;
  if (count == 0) {
    return;
  }
  // Few columns are spread over the whole GPU, since scattered rows are slow to reach.
  const std::size_t warps = std::min(
      {std::size_t{most_band_warps},
       divide_up(std::max(band.solved.count, band.swapped.count), columns_a_warp),
       divide_up(count * batch, std::size_t{columns_a_warp} * chain.gpu().multiprocessors)});
  const std::size_t columns = warps * columns_a_warp;
  const std::size_t solving = divide_up(band.solved.count, columns);
  const BandBlocks blocks{
      .solving = static_cast<unsigned>(solving),
      .all = static_cast<unsigned>(solving + divide_up(band.swapped.count, columns)),
      .columns = static_cast<unsigned>(columns)};
  const bool is_low = band.height <= warp_size;
  const bool is_crowded = is_low && batch > chain.gpu().multiprocessors;
  auto kernel = swap_and_solve<T, tallest_band / warp_size, triangle>;
  if (is_low) {
    kernel = swap_and_solve<T, 1, triangle>;
  } else if constexpr (triangle == Triangle::unit_lower) {
    kernel = band.height <= 4 * warp_size ? swap_and_solve<T, 4, triangle> : kernel;
  }
  chain.launch(
      kernel,
      {.blocks = blocks.all * batch, .threads = (is_crowded ? warps : most_band_warps) * warp_size},
      band, blocks);
}

}  // namespace peakline::detail::lu_kernels
