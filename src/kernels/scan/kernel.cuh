#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "kernels/cuda/board.cuh"
#include "kernels/cuda/look_back.cuh"
#include "kernels/cuda/tile.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/operators.hpp"

namespace peakline::detail {

/// For each vector of a warp's rows, the sum of the warp's elements before it. The vectors' sums
/// are transposed through shared memory, so that one warp scan serves all the rows.
template <class T, unsigned Rows>
class VectorOffsets {
 public:
  /// Returns the warp's total.
  template <class ScanTile>
  __device__ T compute(const ScanTile& tile) {
#pragma unroll
    for (unsigned row = 0; row < Rows; ++row) {
      of_row(row) = tile.reduce_row(row, Sum<T>{});
    }
    __syncwarp();
    T earlier[Rows];
    T total = 0;
#pragma unroll
    for (unsigned i = 0; i < Rows; ++i) {
      earlier[i] = total;
      total += at(lane_index() * Rows + i);
    }
    const WarpScan<T> lanes = warp_scan(total, Sum<T>{});
#pragma unroll
    for (unsigned i = 0; i < Rows; ++i) {
      at(lane_index() * Rows + i) = lanes.earlier_lanes + earlier[i];
    }
    return lanes.total;
  }

  __device__ T& of_row(unsigned row) { return at(row * warp_size + lane_index()); }

 private:
  static constexpr unsigned per_bank_row = 128 / sizeof(T);

  /// A gap after each 128 bytes keeps both ways of access free of bank conflicts.
  __device__ T& at(unsigned index) { return values_[index + index / per_bank_row]; }

  T values_[Rows * warp_size + Rows * warp_size / per_bank_row];
};

/// One block a tile, one pass over memory. While a block waits for its ticket it asks L2 for the
/// tile of its own index, which it or a neighbour is about to need.
template <class T, unsigned Threads, unsigned Rows, unsigned BlocksPerSm>
__global__ void __launch_bounds__(Threads, BlocksPerSm)
    scan_tiles(const T* input, T* output, std::size_t count, bool inclusive, Board board) {
  using ScanTile = Tile<T, Threads, Rows>;
  using Earlier = LookBack<T, Sum<T>>;
  __shared__ Board::Ticket ticket;
  __shared__ VectorOffsets<T, Rows> vector_offsets[ScanTile::warps];
  __shared__ T warp_totals[ScanTile::warps];
  __shared__ T warp_offsets[ScanTile::warps];
  __shared__ typename Earlier::Storage look_back_storage;

  if (threadIdx.x == 0) {
    ticket = board.draw_ticket();
  } else if (threadIdx.x == warp_size) {
    Earlier::prefetch(board);
  }
  ScanTile::prefetch(input, count, blockIdx.x);
  __syncthreads();

  ScanTile tile;
  tile.template load<Eviction::normal>(input, count, ticket.number, T{0});
  const T warp_total = vector_offsets[warp_index()].compute(tile);
  if (lane_index() == 0) {
    warp_totals[warp_index()] = warp_total;
  }
  __syncthreads();

  if (warp_index() == 0) {
    const bool is_warp = lane_index() < ScanTile::warps;
    const WarpScan<T> warps = warp_scan(is_warp ? warp_totals[lane_index()] : T{0}, Sum<T>{});
    const T earlier_tiles = Earlier(board, ticket).prefix(warps.total, look_back_storage);
    if (is_warp) {
      warp_offsets[lane_index()] = earlier_tiles + warps.earlier_lanes;
    }
  }
  __syncthreads();

  const T offset = warp_offsets[warp_index()];
#pragma unroll
  for (unsigned row = 0; row < Rows; ++row) {
    T running = vector_offsets[warp_index()].of_row(row);
#pragma unroll
    for (T& item : tile.rows[row].items) {
      const T before = running;
      running += item;
      item = offset + (inclusive ? running : before);
    }
  }
  tile.store(output, count, ticket.number);
}

}  // namespace peakline::detail
