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
/// warp walks back 32 tiles at a time to the nearest running total. How that groups the operands
/// depends on timing, so it serves only integers with a commutative operator.
///
/// All else goes by fixed groups of 32 tiles. A tile combines the earlier tiles of its own group in
/// a fixed tree; the last posts for the whole group, and the groups are folded forward one by one.
/// The bits are then the same wherever the walk happened to stop.
template <class T, class Op>
class LookBack {
 public:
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
      const T earlier = std::is_integral_v<T> && cu::Commutative<Op> ? walk.by_tiles(total, op)
                                                                     : walk.by_groups(total, op);
      if (cu::lane_index() == 0) {
        prefix_[0] = earlier;
      }
    }
    __syncthreads();
    return prefix_[0];
  }

 private:
  struct Walk {
    Board board;
    Board::Ticket ticket;
    T identity;

    __device__ void post(Board::Status status, const T& value) const {
      if (cu::lane_index() == 0) {
        board.post<T>(ticket.launch, ticket.number * words_per_tile, {status, value});
      }
    }

    /// What the tile `distance` back has posted. Before the first, the running total is the
    /// identity.
    [[nodiscard]] __device__ Board::Entry<T> await(unsigned distance) const {
      if (distance > ticket.number) {
        return {Board::Status::complete, identity};
      }
      return board.await(ticket.launch, (ticket.number - distance) * words_per_tile, identity);
    }

    __device__ static unsigned complete_lanes(const Board::Entry<T>& entry) {
      return __ballot_sync(cu::all_lanes, entry.status == Board::Status::complete);
    }

    [[nodiscard]] __device__ T by_tiles(const T& total, Op op) const {
      T earlier = identity;
      if (ticket.number != 0) {
        post(Board::Status::partial, total);
        for (unsigned distance = cu::lane_index() + 1, complete = 0; complete == 0;
             distance += cu::warp_size) {
          const Board::Entry<T> entry = await(distance);
          complete = complete_lanes(entry);
          if ((complete & ((1U << cu::lane_index()) - 1)) == 0) {
            earlier = op(entry.value, earlier);
          }
        }
        earlier = cu::warp_reduce(earlier, op);
      }
      post(Board::Status::complete, op(earlier, total));
      return earlier;
    }

    [[nodiscard]] __device__ T by_groups(const T& total, Op op) const {
      const unsigned place = ticket.number % cu::warp_size;
      const bool is_last = place == cu::warp_size - 1;
      if (!is_last) {
        post(Board::Status::partial, total);
      }
      T in_group = identity;
      if (cu::lane_index() < place) {
        in_group = await(place - cu::lane_index()).value;
      }
      in_group = cu::warp_reduce(in_group, op);
      const T group_total = op(in_group, total);
      if (is_last) {
        post(Board::Status::partial, group_total);
      }
      const T groups = earlier_groups(place, op);
      if (is_last) {
        post(Board::Status::complete, op(groups, group_total));
      }
      return op(groups, in_group);
    }

    [[nodiscard]] __device__ T earlier_groups(unsigned place, Op op) const {
      // With no running total in reach, wait: those groups' tiles are running, and will finish.
      while (true) {
        const Board::Entry<T> entry = await(place + 1 + cu::lane_index() * cu::warp_size);
        if (const unsigned complete = complete_lanes(entry); complete != 0) {
          T folded = identity;
#pragma unroll 1
          for (unsigned lane = __ffs(static_cast<int>(complete)); lane-- > 0;) {
            folded = op(folded, cu::shuffle(entry.value, lane));
          }
          return folded;
        }
      }
    }
  };

  SharedArray<T, 1> prefix_;
  Board::Ticket ticket_;
};

}  // namespace peakline::detail
