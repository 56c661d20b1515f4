#pragma once

#include "kernels/lu/cuda/band.cuh"
#include "kernels/lu/cuda/cluster_team.cuh"
#include "kernels/lu/cuda/panel.cuh"

namespace peakline::detail::lu_kernels {

/// Factors panels that lie in a cluster's shared memory, a Square to each warp. Only a run of
/// columns is in registers, which keeps a step short. After each run its pivots' rows go to every
/// block, which solves them for U and updates its other columns by a product.
template <class T>
class ClusterPanel {
 public:
  struct Shared {
    ClusterTeam<T>::Shared team;
    T pivot_rows[run_columns][panel_columns];
    Square<T> upper;  ///< U, to the right of each run
    Arrivals arrivals;

    /// A barrier of the cluster must follow.
    __device__ void reset() {
      if (threadIdx.x == 0) {
        arrivals.reset();
        team.arrivals[0].reset();
        team.arrivals[1].reset();
      }
    }
  };

  /// `earlier` panels have used `shared`.
  __device__ ClusterPanel(Shared& shared, Square<T>& own, unsigned blocks, unsigned earlier)
      : shared_(shared),
        own_(own),
        blocks_(blocks),
        team_(shared.team, blocks, blockIdx.x % blocks),
        index_(blockIdx.x % blocks * blockDim.x + threadIdx.x),
        rounds_(earlier * (panel_columns / run_columns - 1)) {}

  __device__ void factor(const Panel<T>& panel, std::size_t matrix) {
    constexpr unsigned leading = Square<T>::leading;
    const bool has_row = index_ < panel.rows();
    HeldRow<T, run_columns> row(index_, has_row);
#pragma unroll 1
    for (unsigned run = 0; run < panel.columns; run += run_columns) {
      T* const own = &own_.columns[run][lane_index()];
      const bool is_done = row.position() < run;
      row.load(is_done ? &shared_.upper.columns[run][row.position()] : own, leading, run_columns);
      const HeldRow<T, run_columns> before = row;
      if (run + run_columns > panel.columns || !row.try_to_eliminate(team_, run)) {
        row = before;
        row.eliminate(team_, panel.columns - run, run);
      }
      row.store(own, leading, run_columns);
      if (run + run_columns < panel.columns) {
        send_pivot_rows(run, has_row ? row.position() - run : run_columns);
        solve_pivot_rows(run);
        update_after(run);
      }
    }
    if (has_row) {
      T* to = panel.view.at(matrix, row.position(), 0);
#pragma unroll
      for (unsigned column = 0; column < panel_columns; ++column, to += panel.view.leading) {
        if (const T value = own_.columns[column][lane_index()]; column < panel.columns) {
          *to = value;
        }
      }
      panel.set_outcome(matrix, index_, row.partner(), row.first_zero());
    }
  }

 private:
  /// `step` is under `run_columns` if this lane's row was that step's pivot.
  __device__ void send_pivot_rows(unsigned run, unsigned step) const {
    constexpr unsigned packs = panel_columns / Pack<T>::size;
    const unsigned column = lane_index() % packs * Pack<T>::size;
    __syncwarp();
    for (unsigned lanes = __ballot_sync(cu::all_lanes, step < run_columns ? 1 : 0); lanes != 0;
         lanes &= lanes - 1) {
      const unsigned lane = lowest_bit(lanes);
      const T* place = &shared_.pivot_rows[cu::shuffle(step, lane)][column];
      Pack<T> pack;
#pragma unroll
      for (unsigned i = 0; i < Pack<T>::size; ++i) {
        pack.items[i] = own_.columns[column + i][lane];
      }
      uint4 bits;
      memcpy(&bits, &pack, sizeof bits);
#pragma unroll
      for (unsigned first = 0; first < most_cluster_blocks; first += warp_size / packs) {
        if (const unsigned block = first + lane_index() / packs; block < blocks_ && column >= run) {
          shared_.arrivals.send(block, place, bits);
        }
      }
    }
  }

  /// A lane of the first warp for each column.
  __device__ void solve_pivot_rows(unsigned run) {
    if (warp_index() == 0) {
      if (lane_index() == 0) {
        shared_.arrivals.expect(sizeof(T) * run_columns * (panel_columns - run));
      }
      __syncwarp();
      shared_.arrivals.await(rounds_);
      T values[run_columns];
#pragma unroll
      for (unsigned step = 0; step < run_columns; ++step) {
        values[step] = shared_.pivot_rows[step][lane_index()];
#pragma unroll
        for (unsigned known = 0; known < step; ++known) {
          values[step] -= shared_.pivot_rows[step][run + known] * values[known];
        }
      }
#pragma unroll
      for (unsigned step = 0; step < run_columns; ++step) {
        shared_.upper.columns[lane_index()][run + step] = values[step];
      }
    }
    ++rounds_;
    __syncthreads();
  }

  /// Rows that are done get nonsense here, and take their values from `upper` instead.
  __device__ void update_after(unsigned run) {
    constexpr unsigned leading = Square<T>::leading;
#pragma unroll 1
    for (unsigned column = run + run_columns; column < panel_columns; column += run_columns) {
      WarpProduct<T, warp_size, run_columns> sums;
      sums.load(own_.columns[column], leading);
      sums.template subtract<run_columns>(own_.columns[run], leading,
                                          &shared_.upper.columns[column][run], leading);
      sums.store(own_.columns[column], leading);
    }
    __syncwarp();
  }

  Shared& shared_;
  Square<T>& own_;
  unsigned blocks_;
  ClusterTeam<T> team_;
  unsigned index_;
  unsigned rounds_;
};

}  // namespace peakline::detail::lu_kernels
