#pragma once

#include "kernels/sort/cuda/sort_place.cuh"
#include "kernels/sort/cuda/sort_runs.cuh"

namespace peakline::detail::radix {

template <unsigned Items, class Key, class Value>
__device__ void copy_tiles(Progress& progress, const Step<Key, Value>& step, Phases& phases) {
  using BlockTile = Tile<Key, Value, Items>;
  phases.for_each_tile(progress, step.tiles, [&](unsigned index) {
    const std::size_t first = std::size_t{index} * BlockTile::TileStage::size();
    const unsigned size = BlockTile::size_from(first, step.count);
    BlockTile tile;
    tile.load(step.from, first, size);
    tile.store(step.to, first, size);
    __syncthreads();
  });
}

/// Every step of a sort after `count_digits`, in one launch.
template <class Key, class Value, unsigned Items, unsigned MostThreads>
__global__ void __launch_bounds__(MostThreads, 1)
    sort_in_many_blocks(const __grid_constant__ Job<Key, Value> job,
                        const __grid_constant__ Workspace<Key, Value> workspace) {
  // An input that takes large tiles needs three places of a 32-bit key, which leaves just one.
  constexpr bool may_sort_runs = sizeof(Key) == 8 || Items <= 8;
  __shared__ Phases phases;
  __shared__ Plan<Key, Value> plan;
  if (threadIdx.x == blockDim.x - 1) {
    phases.begin(*workspace.progress);
  }
  plan.make(job, workspace, may_sort_runs);
  while (true) {
    if (threadIdx.x == 0) {
      plan.advance(*workspace.progress);
    }
    __syncthreads();
    switch (const Step<Key, Value>& step = plan.step(); step.action) {
      case Action::sort_place: sort_place<Items>(job, workspace, step, phases); break;
      case Action::sort_runs:
        if constexpr (may_sort_runs) {
          sort_runs<Items>(job, *workspace.progress, step, phases);
        }
        break;
      case Action::copy: copy_tiles<Items>(*workspace.progress, step, phases); break;
      case Action::stop: return;
    }
  }
}

}  // namespace peakline::detail::radix
