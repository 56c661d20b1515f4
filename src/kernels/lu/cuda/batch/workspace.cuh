#pragma once

// How a block that factors a matrix divides it, and its shared memory.

#include <cstddef>
#include <cstdint>

#include "kernels/lu/cuda/batch/packs.cuh"
#include "kernels/lu/cuda/batch/standing.cuh"

namespace peakline::detail::lu_kernels {

/// A stage is 32 columns, and each of its four warps holds a strip of 8.
inline constexpr unsigned strip_columns = 8;
inline constexpr unsigned stage_strips = 4;
inline constexpr unsigned stage_columns = stage_strips * strip_columns;

/// A layer is 32 rows, one in each lane.
inline constexpr unsigned most_layers = 4;
inline constexpr unsigned most_block_rows = most_layers * warp_size;

template <class T>
using Strip = T[most_layers][strip_columns];

/// A factored strip in shared memory, by columns, from its diagonal down.
template <class T>
struct LowerStrip {
  [[nodiscard]] __device__ T* at(unsigned row, unsigned column) const {
    return shifted(shifted(row_zero, row), column * leading);
  }

  T* row_zero;  ///< where the matrix's row 0 would be
  unsigned leading;
};

template <class T>
struct alignas(16) BlockNotes {
  T reciprocals[strip_columns];
  Standing standings[most_block_rows];     ///< of a stage's rows, at its end
  std::uint8_t partners[most_block_rows];  ///< of each step's swap, from its stage's first row
  std::uint8_t sources[most_block_rows];   ///< the row of the input that is at each position
  unsigned info;
};

/// Only L stays in shared memory, so that an H100's multiprocessor holds three matrices in f64.
/// A stage's scratch lies where its own part of L, and the later ones, will be.
template <class T>
class Workspace {
 public:
  /// What a stage's first `strips` strips have of its first layer, down to their diagonals' ends.
  __host__ __device__ static constexpr unsigned top_items(unsigned strips) {
    return strips * (strips + 1) * (strip_columns * strip_columns / 2);
  }

  /// The last stage's scratch reaches furthest.
  static constexpr std::size_t bytes(unsigned n) {
    const unsigned last = (n - 1) / stage_columns * stage_columns;
    const unsigned scratch = top_items(stage_strips) + 2 * strip_columns * warp_size;
    return sizeof(BlockNotes<T>) + sizeof(T) * (start_of(last, last + warp_size) + scratch);
  }

  __device__ explicit Workspace(unsigned n) : layers_((n + warp_size - 1) / warp_size) {}

  __device__ static BlockNotes<T>& notes() {
    // NOLINTNEXTLINE(*-avoid-non-const-global-variables): it is the block's own
    extern __shared__ uint4 lu_workspace[];
    return *reinterpret_cast<BlockNotes<T>*>(lu_workspace);
  }

  [[nodiscard]] __device__ unsigned layers_from(unsigned row) const {
    return layers_ - row / warp_size;
  }

  [[nodiscard]] __device__ LowerStrip<T> lower(unsigned first_column) const {
    return {shifted(scratch(first_column), -first_column),
            layers_ * warp_size + padding - first_column};
  }

  /// The strip after `lower`.
  __device__ static LowerStrip<T> next(LowerStrip<T> lower) {
    return {lower.at(0, strip_columns) - strip_columns, lower.leading - strip_columns};
  }

  [[nodiscard]] __device__ T* scratch(unsigned first_column) const {
    return shifted(reinterpret_cast<T*>(&notes() + 1), start_of(first_column, layers_ * warp_size));
  }

 private:
  /// Spreads the matrix units' operands over the banks.
  static constexpr unsigned padding = 2;

  __host__ __device__ static constexpr unsigned start_of(unsigned column, unsigned height) {
    return column * (height + padding + strip_columns / 2 - column / 2);
  }

  unsigned layers_;
};

/// Two neighbours, which one instruction moves.
template <class T>
struct alignas(2 * sizeof(T)) Pair {
  T items[2];
};

/// A strip's multipliers, on their way to the warps on its right. Each pair of columns has a
/// barrier.
template <class T>
struct Mail {
  static constexpr unsigned pairs = strip_columns / 2;

  [[nodiscard]] __device__ Pair<T>& at(unsigned pair, unsigned layer) const {
    return shifted(own, pair * layers * warp_size)[layer * warp_size];
  }

  __device__ void send(unsigned pair) const {
    if (threads > warp_size) {
      asm volatile("bar.arrive %0, %1;" ::"r"(pair + 1), "r"(threads) : "memory");
    }
  }

  __device__ void await(unsigned pair) const {
    asm volatile("bar.sync %0, %1;" ::"r"(pair + 1), "r"(threads) : "memory");
  }

  Pair<T>* own;  ///< the lane's first
  unsigned layers;
  unsigned threads;  ///< of the sender and the receivers
};

/// A stage's scratch. Its rows, positions and steps count from its corner.
template <class T>
struct Stage {
  __device__ Stage(unsigned first_column, unsigned n)
      : origin(first_column), rows(n - origin), scratch(Workspace<T>(n).scratch(origin)) {}

  [[nodiscard]] __device__ unsigned strips() const {
    return min(stage_strips, (rows + strip_columns - 1) / strip_columns);
  }

  /// A strip's part of a pivot's row.
  [[nodiscard]] __device__ T* top(unsigned strip, unsigned step) const {
    return shifted(shifted(scratch, Workspace<T>::top_items(strip)), step * strip_columns);
  }

  /// Strips alternate between two boxes, since a warp may still be reading the last one's.
  [[nodiscard]] __device__ Mail<T> mail(unsigned strip, unsigned layers) const {
    auto* const boxes = reinterpret_cast<Pair<T>*>(scratch + Workspace<T>::top_items(stage_strips));
    return {shifted(shifted(boxes, lane_index()), strip % 2 * Mail<T>::pairs * layers * warp_size),
            layers, (strips() - strip) * warp_size};
  }

  unsigned origin;
  unsigned rows;
  T* scratch;
};

}  // namespace peakline::detail::lu_kernels
