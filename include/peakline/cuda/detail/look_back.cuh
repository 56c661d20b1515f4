#pragma once

#include <cuda_runtime.h>

#include <peakline/cuda/detail/board.cuh>
#include <peakline/cuda/detail/storage.cuh>
#include <peakline/cuda/warp.cuh>
#include <type_traits>

namespace peakline::detail {

/// Gives a tile the combined total of all earlier tiles, within one launch (decoupled look-back:
/// Merrill and Garland, 2016). It is its own storage: declare it `__shared__`.
///
/// A tile posts its own total at once, and its running total when it knows it. To learn that, one
/// warp walks back 32 tiles at a time to the nearest running total. All but integers with a
/// commutative operator are then folded forward one by one, so the bits are those of a serial fold
/// wherever the walk happened to stop.
template <class T, class Op>
class LookBack {
 public:
  static constexpr bool order_matters = !(std::is_integral_v<T> && cu::Commutative<Op>);

  /// Whole lines each: hundreds of blocks poll at once, and entries that share a line queue for it.
  static constexpr unsigned words_per_tile = (Board::words_for<T> + Board::words_per_line - 1) /
                                             Board::words_per_line * Board::words_per_line;

  /// The whole block calls it first, and synchronises before it asks for `tile()`.
  __device__ void begin(const Board& board) {
    constexpr unsigned lead = 512;
    if (threadIdx.x == 0) {
      ticket_ = board.draw_ticket();
    } else if (threadIdx.x == cu::warp_size) {  // so that entries are in L2 before they are needed
      if (blockIdx.x < lead) {
        board.prefetch(blockIdx.x * words_per_tile);
      }
      if (blockIdx.x + lead < gridDim.x) {
        board.prefetch((blockIdx.x + lead) * words_per_tile);
      }
    }
  }

  [[nodiscard]] __device__ unsigned tile() const { return ticket_.number; }

  /// The whole block calls it with the tile's total, and gets that of the earlier tiles.
  __device__ T prefix(const Board& board, const T& total, Op op, const T& identity) {
    if (cu::warp_index() == 0) {
      const Walk walk{board, ticket_, identity};
      T earlier = identity;
      if (walk.ticket.number != 0) {
        walk.post(Board::Status::partial, total);
        earlier = fold(walk, op);
      }
      walk.post(Board::Status::complete, op(earlier, total));
      if (cu::lane_index() == 0) {
        prefix_[0] = earlier;
      }
    }
    __syncthreads();
    return prefix_[0];
  }

 private:
  static constexpr unsigned most_windows = sizeof(T) <= 32 ? 8 : 1;

  /// One value a lane, nearest tile first; lanes past the first running total hold the identity.
  struct Window {
    T value;
    bool has_running_total;
  };

  struct Walk {
    Board board;
    Board::Ticket ticket;
    T identity;

    __device__ void post(Board::Status status, const T& value) const {
      if (cu::lane_index() == 0) {
        board.post<T>(ticket.launch, ticket.number * words_per_tile, {status, value});
      }
    }

    [[nodiscard]] __device__ Window read(unsigned window) const {
      const unsigned distance = window * cu::warp_size + cu::lane_index() + 1;
      Board::Entry<T> entry{Board::Status::complete, identity};
      if (distance <= ticket.number) {
        entry = board.await(ticket.launch, (ticket.number - distance) * words_per_tile, identity);
      }
      const unsigned complete =
          __ballot_sync(cu::all_lanes, entry.status == Board::Status::complete);
      const bool is_covered = (complete & ((1U << cu::lane_index()) - 1)) != 0;
      return {is_covered ? identity : entry.value, complete != 0};
    }
  };

  __device__ static T fold(const Walk& walk, Op op)
    requires(!order_matters)
  {
    T folded = walk.identity;
    for (unsigned index = 0;; ++index) {
      const Window window = walk.read(index);
      folded = op(window.value, folded);
      if (window.has_running_total) {
        return cu::warp_reduce(folded, op);
      }
    }
  }

  __device__ T fold(const Walk& walk, Op op)
    requires order_matters
  {
    unsigned last = 0;
    // With no room to walk further, wait: the tiles of the last window are running and will finish.
    for (;; last = min(last + 1, most_windows - 1)) {
      const Window window = walk.read(last);
      windows_[last * cu::warp_size + cu::lane_index()] = window.value;
      if (window.has_running_total) {
        break;
      }
    }
    __syncwarp();
    T folded = walk.identity;
    for (unsigned index = last + 1; index-- > 0;) {
#pragma unroll 8
      for (unsigned lane = cu::warp_size; lane-- > 0;) {
        folded = op(folded, windows_[index * cu::warp_size + lane]);
      }
    }
    return folded;
  }

  SharedArray<T, order_matters ? most_windows * cu::warp_size : 1> windows_;
  SharedArray<T, 1> prefix_;
  Board::Ticket ticket_;
};

}  // namespace peakline::detail
