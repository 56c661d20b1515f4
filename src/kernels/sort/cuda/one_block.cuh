#pragma once

#include "kernels/sort/cuda/tile.cuh"

namespace peakline::detail::radix {

/// Sorts an input that fits one tile, without leaving the block.
template <class Key, class Value, unsigned Items, unsigned MostThreads>
__global__ void __launch_bounds__(MostThreads)
    sort_in_one_block(const __grid_constant__ Job<Key, Value> job) {
  using BlockTile = Tile<Key, Value, Items>;
  const auto size = static_cast<unsigned>(job.count);
  __shared__ unsigned settled_places;
  if (threadIdx.x == 0) {
    settled_places = 0;
  }
  BlockTile tile;
  tile.load(job.input, 0, size);
  for (unsigned places = job.places; places != 0; places &= places - 1) {
    tile.count(job, /*has_stand_ins=*/true, lowest_bit(places), size);
    __syncthreads();
    const unsigned total = threadIdx.x < digits ? BlockTile::total() : 0;
    const unsigned start = sum_of_lower_digits(total);
    if (threadIdx.x < digits) {
      BlockTile::begin_at(start);
    }
    // The padding counts as the last digit. If all keys have one digit, none moves.
    if (total == (threadIdx.x == digits - 1 ? BlockTile::TileStage::size() : size)) {
      settled_places = places;
    }
    __syncthreads();
    if (settled_places == places) {
      continue;
    }
    tile.scatter();
    __syncthreads();
    tile.load_stage();
  }
  tile.store(job.output, 0, size);
}

}  // namespace peakline::detail::radix
