#pragma once

#include "kernels/cuda/instructions.cuh"
#include "kernels/sort/cuda/job.cuh"

namespace peakline::detail::radix {

/// Takes a block through the phases of a sort, in one launch. It lives in shared memory.
///
/// A phase's tiles are handed out by ticket, and it ends when all are done. A block therefore waits
/// only for blocks that are running, however few of them the GPU has room for.
class Phases {
 public:
  /// One thread calls it, before a barrier.
  __device__ void begin(Progress& progress) {
    index_ = 0;
    tile_ = draw(progress);
  }

  [[nodiscard]] __device__ unsigned index() const { return index_; }

  /// The block's next tile, which may be past the last.
  [[nodiscard]] __device__ unsigned tile() const { return tile_; }

  /// One thread draws a ticket, and may do other work while it is on the way.
  [[nodiscard]] __device__ unsigned draw(Progress& progress) const {
    return atomicAdd(&progress.phases[index_].tickets, 1U);
  }

  __device__ void announce(unsigned drawn) { tile_ = drawn; }

  /// Waits until all `tiles` are done, `own_tiles` of them by this block, and sees their writes.
  __device__ void end(Progress& progress, unsigned own_tiles, unsigned tiles) {
    __syncthreads();
    if (threadIdx.x == 0) {
      unsigned* done = &progress.phases[index_++].tiles_done;
      const unsigned drawn = draw(progress);
      if (own_tiles != 0) {
        asm volatile("red.release.gpu.global.add.u32 [%0], %1;" ::"l"(done), "r"(own_tiles)
                     : "memory");
      }
      while (load_acquiring(done) != tiles) {
      }
      tile_ = drawn;
    }
    __syncthreads();
  }

  /// A whole phase. `work(tile)` passes at least one barrier.
  template <class Work>
  __device__ void for_each_tile(Progress& progress, unsigned tiles, const Work& work) {
    unsigned own_tiles = 0;
    for (; tile_ < tiles; ++own_tiles) {
      const unsigned drawn = threadIdx.x == 0 ? draw(progress) : 0;
      work(tile_);
      if (threadIdx.x == 0) {
        announce(drawn);
      }
      __syncthreads();
    }
    end(progress, own_tiles, tiles);
  }

 private:
  unsigned index_;
  unsigned tile_;
};

}  // namespace peakline::detail::radix
