#pragma once

#include "kernels/lu/cuda/candidate.cuh"
#include "kernels/lu/cuda/cluster.cuh"

namespace peakline::detail::lu_kernels {

/// A cluster, from sm_90 on, whose threads each hold one run of a row. Each warp offers its best
/// row to its block, and each block sends its best to all: one trip across the cluster a column.
template <class T>
class ClusterTeam {
 public:
  using Row = Candidate<T, run_columns>;
  static constexpr unsigned fewest_threads = 128;
  static constexpr unsigned most_threads = 512;

  /// Two of each in turn, since a warp can be a step ahead of another.
  struct Shared {
    Row offers[2][most_threads / warp_size];
    Row inboxes[2][most_cluster_blocks];
    Arrivals arrivals[2];
  };

  __device__ ClusterTeam(Shared& shared, unsigned blocks, unsigned rank)
      : shared_(shared), blocks_(blocks), rank_(rank) {}

  __device__ Row choose(const T (&values)[run_columns], int position, Step step) const {
    return agree<Search::exact>(values, position, step);
  }

  /// Compares only the leading bits, and says if those left a doubt.
  __device__ Row guess(const T (&values)[run_columns], int position, Step step) const {
    return agree<Search::guess>(values, position, step);
  }

 private:
  static_assert(run_columns % 4 == 0, "a step's place in its run gives its round's parity");
  static constexpr unsigned pieces = sizeof(Row) / sizeof(uint4);
  static_assert(pieces * most_cluster_blocks <= fewest_threads);

  enum class Search : std::uint8_t { guess, exact };

  struct Best {
    unsigned index;
    int is_doubtful;
  };

  /// Those before it hold finished columns.
  __device__ static unsigned first_piece(Step step) { return step.column / Pack<T>::size; }

  /// Lanes beyond the last row repeat it.
  template <Search search>
  __device__ static Best best_of(T value, int position, unsigned index) {
    if constexpr (search == Search::exact) {
      const unsigned lane = highest_bit(best_lanes(value, position));
      return {cu::shuffle(index, lane), 0};
    } else {
      constexpr int index_bits = warp_size - 1;
      const int key =
          (leading_bits(value) & ~index_bits) | (position & INT_MIN) | static_cast<int>(index);
      const int greatest = greatest_of<warp_size>(key);
      const bool is_close = static_cast<unsigned>(key ^ greatest) - 1 < index_bits;
      return {static_cast<unsigned>(greatest & index_bits),
              static_cast<int>(__ballot_sync(cu::all_lanes, is_close ? 1 : 0))};
    }
  }

  template <Search search>
  __device__ static Best best_of(const Row* rows, unsigned count, Step step) {
    const unsigned index = min(lane_index(), count - 1);
    return best_of<search>(rows[index].row[step.column], rows[index].position, index);
  }

  template <Search search>
  __device__ Row agree(const T (&values)[run_columns], int position, Step step) const {
    const unsigned turn = step.column % 2;
    offer<search>(values, position, step, shared_.offers[turn][warp_index()]);
    __syncthreads();
    send_best<search>(step);
    shared_.arrivals[turn].await(step.column / 2);
    const Best best = best_of<search>(shared_.inboxes[turn], blocks_, step);
    Row pivot;
#pragma unroll
    for (unsigned piece = first_piece(step); piece < pieces; ++piece) {
      const uint4 bits = reinterpret_cast<const uint4*>(&shared_.inboxes[turn][best.index])[piece];
      memcpy(reinterpret_cast<uint4*>(&pivot) + piece, &bits, sizeof bits);
    }
    pivot.is_doubtful |= best.is_doubtful;
    return pivot;
  }

  template <Search search>
  __device__ static void offer(const T (&values)[run_columns], int position, Step step, Row& row) {
    const T reciprocal = quick_reciprocal(values[step.column]);
    const Best best = best_of<search>(values[step.column], position, lane_index());
    if (lane_index() == best.index) {
      row.set_row(values, step);
      row.reciprocal = reciprocal;
      row.position = position;
      row.is_doubtful = best.is_doubtful;
    }
  }

  /// A thread for each block and piece.
  template <Search search>
  __device__ void send_best(Step step) const {
    const unsigned turn = step.column % 2;
    const unsigned block = threadIdx.x / pieces;
    const unsigned piece = threadIdx.x % pieces;
    if (threadIdx.x == fewest_threads - 1) {
      shared_.arrivals[turn].expect(sizeof(uint4) * blocks_ * (pieces - first_piece(step)));
    }
    const Best best = best_of<search>(shared_.offers[turn], blockDim.x / warp_size, step);
    uint4 bits = reinterpret_cast<const uint4*>(&shared_.offers[turn][best.index])[piece];
    (sizeof(T) == 8 ? bits.w : bits.z) |= piece == pieces - 1 ? best.is_doubtful : 0;
    if (block < blocks_ && piece >= first_piece(step)) {
      shared_.arrivals[turn].send(
          block, reinterpret_cast<const uint4*>(&shared_.inboxes[turn][rank_]) + piece, bits);
    }
  }

  Shared& shared_;
  unsigned blocks_;
  unsigned rank_;
};

}  // namespace peakline::detail::lu_kernels
