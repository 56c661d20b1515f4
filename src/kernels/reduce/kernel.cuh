#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "kernels/cuda/board.cuh"
#include "kernels/cuda/tile.cuh"
#include "kernels/cuda/warp.cuh"

namespace peakline::detail {

/// One launch: every block posts its total and the last block combines them in a fixed order.
/// Only that block ever waits, so the launch ends however the blocks are scheduled.
template <class T, class Op, unsigned Threads, unsigned Rows, unsigned BlocksPerSm>
__global__ void __launch_bounds__(Threads, BlocksPerSm)
    reduce_tiles(const T* input, T* output, std::size_t count, Board board) {
  using ReduceTile = Tile<T, Threads, Rows>;
  __shared__ T storage[ReduceTile::warps];
  constexpr unsigned words = Board::words_for<T>;
  const Op op;
  const bool alone = gridDim.x == 1;

  unsigned launch = 0;
  if (!alone) {
    launch = board.current_launch();
    board.prefetch(blockIdx.x * words);
  }

  T total = Op::identity;
  for (std::size_t index = blockIdx.x; index < ReduceTile::tiles_in(count); index += gridDim.x) {
    ReduceTile tile;
    tile.template load<Eviction::first>(input, count, index, Op::identity);
    total = op(total, tile.reduce(op));
  }

  if (blockIdx.x != gridDim.x - 1) {
    total = block_reduce<Threads>(total, op, storage);
    if (threadIdx.x == 0) {
      board.post<T>(launch, blockIdx.x * words, {Board::Status::complete, total});
    }
    return;
  }

  for (unsigned block = threadIdx.x; block < gridDim.x - 1; block += Threads) {
    total = op(total, board.await<T>(launch, block * words).value);
  }
  total = block_reduce<Threads>(total, op, storage);
  if (threadIdx.x == 0) {
    *output = total;
    if (!alone) {
      board.end_launch(launch);
    }
  }
}

}  // namespace peakline::detail
