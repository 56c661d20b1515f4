#pragma once

// A team is the threads that hold one panel, a row each. For every column `choose` gives them all
// the pivot's row. A team that spans blocks is in cluster_team.cuh or grid_team.cuh.

#include "kernels/lu/cuda/candidate.cuh"

namespace peakline::detail::lu_kernels {

/// `Width` lanes, for a matrix of up to that many rows.
template <class T, unsigned Width>
struct LaneTeam {
  using Value = T;
  static constexpr unsigned width = Width;
  static constexpr unsigned most_threads = 128;
  static constexpr unsigned matrices_a_block = most_threads / Width;

  /// A Candidate that stays in its lane's registers.
  struct Row {
    const T (&own_values)[Width];
    unsigned lane;
    T reciprocal;
    int position;

    [[nodiscard]] __device__ T item(unsigned column) const {
      return cu::shuffle(own_values[column], lane);
    }

    [[nodiscard]] __device__ Pack<T> pack(unsigned first) const {
      Pack<T> pack;
#pragma unroll
      for (unsigned i = 0; i < Pack<T>::size; ++i) {
        pack.items[i] = item(first + i);
      }
      return pack;
    }
  };

  __device__ static std::size_t matrix() {
    return std::size_t{blockIdx.x} * matrices_a_block + threadIdx.x / Width;
  }
  __device__ static unsigned row() { return threadIdx.x % Width; }

  __device__ static Row choose(const T (&values)[Width], int position, Step step) {
    const T reciprocal = quick_reciprocal(values[step.column]);
    const unsigned own_lanes = cu::all_lanes >> (warp_size - Width) << (lane_index() - row());
    const unsigned lane = highest_bit(best_lanes<Width>(values[step.column], position) & own_lanes);
    return {values, lane, cu::shuffle(reciprocal, lane), cu::shuffle(position, lane)};
  }
};

/// One block. The row with the greatest leading bits is offered at once; the barrier that publishes
/// it also counts its close rivals, and only if it has any are the rows compared in full.
template <class T, unsigned Width>
struct BlockTeam {
  using Value = T;
  using Row = Candidate<T, Width>;
  static constexpr unsigned width = Width;
  static constexpr unsigned most_threads = 512;

  __device__ static std::size_t matrix() { return blockIdx.x; }
  __device__ static unsigned row() { return threadIdx.x; }

  __device__ static const Row& choose(const T (&values)[Width], int position, Step step) {
    __shared__ Row chosen;
    __shared__ int warp_keys[most_threads / warp_size];
    const T value = values[step.column];
    const T reciprocal = quick_reciprocal(value);
    const auto offer = [&] {
      chosen.reciprocal = reciprocal;
      chosen.position = position;
      chosen.set_row(values, step);
    };

    // The warp's number makes keys differ between warps.
    constexpr int warp_bits = most_threads / warp_size - 1;
    const int key = (leading_key(value, position) & ~warp_bits) | static_cast<int>(warp_index());
    const int warp_key = greatest_of<warp_size>(key);
    if (lane_index() == 0) {
      warp_keys[warp_index()] = warp_key;
    }
    const bool leads_warp =
        __ballot_sync(cu::all_lanes, key == warp_key ? 1 : 0) >> lane_index() == 1;
    __syncthreads();
    const int block_key =
        greatest_of<warp_size>(warp_keys[min(lane_index(), blockDim.x / warp_size - 1)]);
    if (leads_warp && key == block_key) {
      offer();
    }
    const bool is_close = key >= 0 && (key ^ block_key) <= warp_bits;
    if (__syncthreads_count(is_close ? 1 : 0) > 1) {
      if (position == best_position_in_block(value, position)) {
        offer();
      }
      __syncthreads();
    }
    return chosen;
  }
};

/// What the teams of several blocks share.
template <class T, unsigned Width>
struct ManyBlocks {
  using Value = T;
  using Row = Candidate<T, Width>;
  using Block = BlockTeam<T, Width>;
  static constexpr unsigned width = Width;
  static constexpr unsigned most_threads = Block::most_threads;

  unsigned blocks;

  [[nodiscard]] __device__ std::size_t matrix() const { return blockIdx.x / blocks; }
  [[nodiscard]] __device__ unsigned rank() const { return blockIdx.x % blocks; }
  [[nodiscard]] __device__ unsigned row() const { return rank() * blockDim.x + threadIdx.x; }
};

}  // namespace peakline::detail::lu_kernels
