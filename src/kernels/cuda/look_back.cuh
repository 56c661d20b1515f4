#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <type_traits>

#include "kernels/cuda/board.cuh"
#include "kernels/cuda/warp.cuh"

namespace peakline::detail {

/// Gives a tile the combined total of all earlier tiles, within one launch (decoupled look-back:
/// Merrill and Garland, 2016).
///
/// A tile posts its own total at once, and its running total when it knows it. To learn that, one
/// warp walks back 32 tiles at a time to the nearest running total. Floats are then folded forward
/// one by one, so the bits are those of a serial fold wherever the walk happened to stop.
template <class T, class Op>
class LookBack {
  static constexpr bool order_matters = std::is_floating_point_v<T>;
  static constexpr unsigned most_windows = 8;

 public:
  /// A line each: hundreds of blocks poll at once, and entries that share a line queue for it.
  static constexpr unsigned words_per_tile = Board::words_per_line;

  struct Storage {
    alignas(16) T windows[order_matters ? most_windows : 1][warp_size];
  };

  /// Every block calls it from one thread, so that entries are in L2 before they are needed.
  __device__ static void prefetch(const Board& board) {
    constexpr unsigned lead = 512;
    if (blockIdx.x < lead) {
      board.prefetch(blockIdx.x * words_per_tile);
    }
    if (blockIdx.x + lead < gridDim.x) {
      board.prefetch((blockIdx.x + lead) * words_per_tile);
    }
  }

  __device__ LookBack(const Board& board, Board::Ticket ticket) : board_(board), ticket_(ticket) {}

  /// One whole warp calls it with the tile's total.
  __device__ T prefix(T total, Storage& storage) const {
    T earlier = Op::identity;
    if (ticket_.number != 0) {
      post(Board::Status::partial, total);
      earlier = order_matters ? fold_in_order(storage) : fold_in_any_order();
    }
    post(Board::Status::complete, Op{}(earlier, total));
    return earlier;
  }

 private:
  /// One value a lane, nearest tile first; lanes past the first running total hold the identity.
  struct Window {
    T value;
    bool has_running_total;
  };

  __device__ void post(Board::Status status, T value) const {
    if (lane_index() == 0) {
      board_.post<T>(ticket_.launch, ticket_.number * words_per_tile, {status, value});
    }
  }

  __device__ Window read_window(unsigned window) const {
    const unsigned distance = window * warp_size + lane_index() + 1;
    Board::Entry<T> entry{Board::Status::complete, Op::identity};
    if (distance <= ticket_.number) {
      entry = board_.await<T>(ticket_.launch, (ticket_.number - distance) * words_per_tile);
    }
    const unsigned complete = __ballot_sync(all_lanes, entry.status == Board::Status::complete);
    const bool is_covered = (complete & ((1U << lane_index()) - 1)) != 0;
    return {is_covered ? Op::identity : entry.value, complete != 0};
  }

  __device__ T fold_in_any_order() const {
    T folded = Op::identity;
    for (unsigned index = 0;; ++index) {
      const Window window = read_window(index);
      folded = Op{}(window.value, folded);
      if (window.has_running_total) {
        return warp_reduce(folded, Op{});
      }
    }
  }

  __device__ T fold_in_order(Storage& storage) const {
    unsigned last = 0;
    // With no room to walk further, wait: the tiles of the last window are running and will finish.
    for (;; last = min(last + 1, most_windows - 1)) {
      const Window window = read_window(last);
      storage.windows[last][lane_index()] = window.value;
      if (window.has_running_total) {
        break;
      }
    }
    __syncwarp();
    T folded = Op::identity;
    for (unsigned index = last + 1; index-- > 0;) {
#pragma unroll 8
      for (unsigned lane = warp_size; lane-- > 0;) {
        folded = Op{}(folded, storage.windows[index][lane]);
      }
    }
    return folded;
  }

  Board board_;
  Board::Ticket ticket_;
};

}  // namespace peakline::detail
