#pragma once

#include <cuda_runtime.h>

#include <peakline/cuda/block.cuh>
#include <peakline/cuda/detail/board.cuh>

namespace peakline::detail {

/// Combines the blocks' totals within one launch: every block posts its own, and the last block
/// combines them in a fixed order. Only that block ever waits, so the launch ends however the
/// blocks are scheduled.
template <class T, unsigned Threads>
class GridReduce {
 public:
  static constexpr unsigned words_per_block = Board::words_for<T>;

  /// Call it first, so that the launch number arrives during the block's own work.
  __device__ explicit GridReduce(const Board& board) : board_(board) {
    if (gridDim.x != 1) {
      launch_ = board.current_launch();
      board.prefetch(blockIdx.x * words_per_block);
    }
  }

  [[nodiscard]] __device__ unsigned launch() const { return launch_; }

  /// Takes each thread's total, and calls `finish(total)` in the first warp of the last block.
  template <class Op, class Finish>
  __device__ void reduce(T total, Op op, T identity, Finish finish) const {
    __shared__ cu::BlockReduce<T, Threads> own_block;
    const unsigned others = gridDim.x - 1;
    if (cu::Commutative<Op> && blockIdx.x == others) {
      total = op(total, await_share(op, identity));
    }
    total = own_block.reduce(total, op);
    if (blockIdx.x != others) {
      if (threadIdx.x == 0) {
        board_.post<T>(launch_, blockIdx.x * words_per_block, {Board::Status::complete, total});
      }
      return;
    }
    if constexpr (!cu::Commutative<Op>) {
      __shared__ cu::BlockReduce<T, Threads> other_blocks;
      total = op(other_blocks.reduce(await_share(op, identity), op), total);
    }
    if (cu::warp_index() == 0) {
      finish(total);
    }
    if (threadIdx.x == 0 && others != 0) {
      board_.end_launch(launch_);
    }
  }

 private:
  /// This thread's run of the other blocks' totals.
  template <class Op>
  __device__ T await_share(Op op, T total) const {
    const unsigned others = gridDim.x - 1;
    const unsigned share = (others + Threads - 1) / Threads;
    for (unsigned block = threadIdx.x * share; block < min((threadIdx.x + 1) * share, others);
         ++block) {
      total = op(total, board_.await(launch_, block * words_per_block, total).value);
    }
    return total;
  }

  Board board_;
  unsigned launch_ = 0;
};

}  // namespace peakline::detail
