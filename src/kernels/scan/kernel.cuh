#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "kernels/cuda/board.cuh"
#include "kernels/cuda/tile.cuh"
#include "kernels/cuda/look_back.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/operators.hpp"

namespace peakline::detail {

/// Replaces a warp's rows with their running sums, counted from the warp's first element.
template <class T, unsigned Threads, unsigned Rows>
__device__ void scan_within_warp(Tile<T, Threads, Rows>& tile, bool inclusive) {
  T earlier_rows = 0;
#pragma unroll
  for (unsigned row = 0; row < Rows; ++row) {
    const WarpScan<T> lanes = warp_scan(tile.reduce_row(row, Sum<T>{}), Sum<T>{});
    T running = earlier_rows + lanes.earlier_lanes;
#pragma unroll
    for (T& item : tile.rows[row].items) {
      const T before = running;
      running += item;
      item = inclusive ? running : before;
    }
    earlier_rows += lanes.total;
  }
}

/// One block a tile, one pass over memory. Each block asks L2 for the tile `lead` places on, so
/// that memory stays busy while blocks wait for each other.
template <class T, unsigned Threads, unsigned Rows, unsigned BlocksPerSm>
__global__ void __launch_bounds__(Threads, BlocksPerSm)
    scan_tiles(const T* input, T* output, std::size_t count, bool inclusive, unsigned lead,
               Board board) {
  using ScanTile = Tile<T, Threads, Rows>;
  using Earlier = LookBack<T, Sum<T>>;
  __shared__ Board::Ticket ticket;
  __shared__ T warp_totals[ScanTile::warps];
  __shared__ T warp_offsets[ScanTile::warps];
  __shared__ typename Earlier::Storage look_back_storage;

  if (threadIdx.x == 0) {
    ticket = board.draw_ticket();
  } else if (threadIdx.x == warp_size) {
    Earlier::prefetch(board);
  }
  if (blockIdx.x < lead) {
    ScanTile::prefetch(input, count, blockIdx.x);
  }
  ScanTile::prefetch(input, count, std::size_t{blockIdx.x} + lead);
  __syncthreads();

  ScanTile tile;
  tile.template load<Eviction::normal>(input, count, ticket.number, T{0});
  const T warp_total = warp_reduce(tile.reduce(Sum<T>{}), Sum<T>{});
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
  scan_within_warp(tile, inclusive);
  __syncthreads();

  const T offset = warp_offsets[warp_index()];
#pragma unroll
  for (Vector<T>& row : tile.rows) {
#pragma unroll
    for (T& item : row.items) {
      item += offset;
    }
  }
  tile.store(output, count, ticket.number);
}

}  // namespace peakline::detail
