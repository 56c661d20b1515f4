#pragma once

#include "kernels/lu/cuda/relay/course.cuh"
#include "kernels/lu/cuda/relay/predicated.cuh"

namespace peakline::detail::lu_kernels::relay {

/// A step's swap in one word, which is never 0. Slots and positions count from the lap's first row.
struct Swap {
  unsigned word;

  /// The row in `slot`, from `position`, goes to the diagonal, and the row in `displaced` leaves
  /// it.
  [[nodiscard]] __device__ static Swap of(unsigned slot, unsigned position, unsigned displaced) {
    return {slot + (position + (displaced + lap_steps) * most_rows) * most_rows};
  }

  [[nodiscard]] __device__ unsigned slot() const { return word % most_rows; }
  [[nodiscard]] __device__ unsigned position() const { return word / most_rows % most_rows; }
  [[nodiscard]] __device__ unsigned displaced() const {
    return word / (most_rows * most_rows) % lap_steps;
  }
};

/// A block's record of a lap's swaps. They are posted in global memory, in words that start as
/// zeros.
class SwapLog {
 public:
  static constexpr unsigned spent = ~0U;  ///< the position of a row that has been a pivot

  /// The whole block calls it, before a barrier.
  __device__ void reset() {
#pragma unroll
    for (unsigned slot = threadIdx.x; slot < most_rows; slot += threads) {
      positions_[slot] = slot;
    }
    arrivals_[threadIdx.x] = threadIdx.x;
  }

  [[nodiscard]] __device__ Swap operator[](unsigned step) const { return swaps_[step]; }
  [[nodiscard]] __device__ unsigned position_of(unsigned slot) const { return positions_[slot]; }

  /// The block's first thread notes and posts the swap that a pivot in `slot` calls for.
  __device__ void post(unsigned* words, unsigned step, unsigned slot) {
    const bool posts = threadIdx.x == 0;
    const unsigned position = load_if(posts, &positions_[slot]);
    const unsigned displaced = load_if(posts, &arrivals_[step]) % lap_steps;
    const Swap swap = Swap::of(slot, position, displaced);
    post_if(posts, words + step, swap.word);
    store_if(posts, &swaps_[step].word, swap.word);
    store_if(posts, &positions_[displaced], position);
    store_if(posts, &positions_[slot], spent);
    store_if(posts, &arrivals_[min(position, lap_steps)], displaced);
  }

  /// The whole block waits until it knows `needed` steps, and learns how many it knows then.
  [[nodiscard]] __device__ unsigned await(const unsigned* words, unsigned known, unsigned needed) {
    if (warp_index() == 0) {
      for (unsigned fresh = 0; known < needed || fresh == warp_size; known += fresh) {
        const unsigned step = known + lane_index();
        const Swap swap{step < lap_steps ? load_acquiring(words + step) : 0};
        const unsigned posted = __ballot_sync(cu::all_lanes, swap.word != 0 ? 1 : 0);
        fresh = __popc(posted & ~(posted + 1));
        if (lane_index() < fresh) {
          note(step, swap);
        }
      }
      if (lane_index() == 0) {
        known_ = known;
      }
    }
    __syncthreads();
    return known_;
  }

 private:
  /// A displaced row only ever moves down, so steps can be noted in any order.
  __device__ void note(unsigned step, Swap swap) {
    swaps_[step] = swap;
    atomicMax(&positions_[swap.displaced()], swap.position());
    atomicMax(&positions_[swap.slot()], spent);
    atomicMax(&arrivals_[min(swap.position(), lap_steps)],
              (step + 1) * lap_steps + swap.displaced());
  }

  // The last of each is a spare, which saves a branch.
  Swap swaps_[lap_steps + 1];
  unsigned arrivals_[lap_steps + 1];  ///< each ends in the slot of the row at that position
  unsigned positions_[most_rows];
  unsigned known_;
};

}  // namespace peakline::detail::lu_kernels::relay
