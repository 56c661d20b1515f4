#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <peakline/cuda/detail/grid_reduce.cuh>
#include <peakline/cuda/detail/heap_check.cuh>
#include <peakline/cuda/detail/shape.cuh>
#include <peakline/detail/tuned.hpp>

namespace peakline::detail {

/// The order in which blocks take tiles, one a warp at each step.
///
/// Tiles form a heap too: those of tile t's children are 2t and 2t + 1. The top of that heap is
/// taken in order. Below it a step is a subtree with a tile for each warp, so most parents come
/// from the block's L1, and memory is read little more than once.
template <unsigned Warps>
struct HeapSteps {
  static_assert((Warps & (Warps + 1)) == 0, "the warps must fill a binary tree");
  static constexpr unsigned none = ~0U;

  unsigned tiles;
  unsigned top_tiles;

  [[nodiscard]] __host__ __device__ unsigned top_steps() const {
    return (top_tiles + Warps - 1) / Warps;
  }

  [[nodiscard]] __host__ __device__ unsigned count() const {
    return top_steps() + (top_tiles == tiles ? 0 : top_tiles);
  }

  /// The first warp's tile is the step's lowest, and lower than all of any later step.
  [[nodiscard]] __device__ unsigned tile(unsigned step, unsigned warp) const {
    if (warp == Warps) {
      return none;
    }
    if (step < top_steps()) {
      return step * Warps + warp < top_tiles ? step * Warps + warp : none;
    }
    const unsigned root = top_tiles + step - top_steps();
    const unsigned level = highest_bit(warp + 1);
    const unsigned tile = ((root - 1) << level) + warp + 1;
    return tile < tiles ? tile : none;
  }
};

/// Where to write the answer: `length` for the first violation, or else `is_heap`.
struct HeapAnswer {
  std::uint64_t* length;
  std::uint8_t* is_heap;

  __device__ void write(std::size_t first_violation, std::size_t count) const {
    if (length != nullptr) {
      *length = first_violation;
    } else {
      *is_heap = first_violation == count ? 1 : 0;
    }
  }
};

/// A small input takes as long as its kernel's code takes to arrive, so this one is short.
template <unsigned Threads, unsigned Children, class T, class Less>
__global__ void __launch_bounds__(Threads)
    check_small_heap(const T* data, unsigned count, Less less, HeapAnswer answer, Board board) {
  const GridReduce<unsigned, Threads> grid(board);
  unsigned found = count;
  if (count > 1) {
#pragma unroll
    for (unsigned i = 0; i < Children; ++i) {
      const unsigned child =
          min((blockIdx.x * Children + i) * Threads + threadIdx.x + 1, count - 1);
      found = min(found, less(data[(child - 1) / 2], data[child]) ? child : count);
    }
  }
  grid.reduce(found, cu::Min<unsigned>{}, count, [&](unsigned first) {
    if (threadIdx.x == 0) {
      answer.write(first, count);
    }
  });
}

/// Blocks tell each other of a tile with a violation through the board's word `signal`, and skip
/// the tiles that can no longer change the answer. The last warp takes no tile, and listens
/// meanwhile.
template <unsigned Threads, unsigned BlocksPerSm, class Check>
__global__ void __launch_bounds__(Threads, blocks_that_fit(Threads, BlocksPerSm))
    check_heap(Check check, HeapSteps<Threads / cu::warp_size - 1> steps, HeapAnswer answer,
               Board board, unsigned signal) {
  constexpr unsigned none = decltype(steps)::none;
  // Steps use these in turn, so that one barrier a step is enough.
  __shared__ unsigned limits[2];
  const GridReduce<std::size_t, Threads> grid(board);
  const bool signals = threadIdx.x == Threads - 1 && steps.count() > gridDim.x;
  if (threadIdx.x < 2) {
    limits[threadIdx.x] = none;
  }
  __syncthreads();

  std::size_t found = Check::none;
  unsigned limit = none;  // no tile from this one on matters
  for (unsigned step = blockIdx.x, turn = 0; step < steps.count() && steps.tile(step, 0) < limit;
       step += gridDim.x, turn ^= 1U) {
    const unsigned tile = steps.tile(step, cu::warp_index());
    const std::size_t first = tile < limit ? check.first_vector_in(tile) : Check::none;
    if (__any_sync(cu::all_lanes, first != Check::none) && cu::lane_index() == 0) {
      atomicMin(&limits[turn], answer.length != nullptr ? tile : 0);
    }
    found = min(found, first);
    const unsigned told = signals ? board.peek(grid.launch(), signal, none).value : none;
    if (told < limit) {
      atomicMin(&limits[turn], told);
    }
    __syncthreads();
    limit = min(limit, limits[turn]);
    if (signals && limit < told) {
      board.post<unsigned>(grid.launch(), signal, {Board::Status::complete, limit});
    }
  }

  grid.reduce(found, cu::Min<std::size_t>{}, Check::none, [&](std::size_t vector) {
    const std::size_t length = check.first_child_in(min(vector, check.vectors()));
    if (threadIdx.x == 0) {
      answer.write(length, check.count);
      // Few launches write the signal, so it could else outlive its stamp.
      board.post<unsigned>(0, signal, {Board::Status::empty, 0});
    }
  });
}

template <Shape shape, class T, class Less>
void launch_heap_in(Stream& stream, Span<const T> input, Less less, HeapAnswer answer,
                    const Tuned& tuned) {
  constexpr unsigned warps = shape.threads / cu::warp_size - 1;
  const HeapCheck<T, shape.rows, Less> check{input.data(), input.size(), less};
  Launch launch(stream);
  const unsigned most_blocks =
      launch.multiprocessors() * tuned.pick("blocks_per_sm", shape.blocks_per_sm, {1, 2, 3, 6, 12});
  const unsigned tiles = check.tiles();
  const HeapSteps<warps> steps{
      .tiles = tiles,
      .top_tiles = tiles <= most_blocks * warps ? tiles : (tiles + warps) / (warps + 1)};
  const unsigned blocks = std::clamp(steps.count(), 1U, most_blocks);
  const unsigned signal =
      blocks * GridReduce<std::size_t, shape.threads>::words_per_block + Board::words_per_line;
  const Board board(launch, signal + 1);
  check_heap<shape.threads, shape.blocks_per_sm>
      <<<blocks, shape.threads, 0, launch.handle()>>>(check, steps, answer, board, signal);
  cu::check_launch("is_heap");
}

template <class T, class Less>
void launch_small_heap(Stream& stream, Span<const T> input, Less less, HeapAnswer answer) {
  constexpr unsigned threads = 256;
  constexpr unsigned children = sizeof(T) <= 16 ? 8 : 1;
  const auto count = static_cast<unsigned>(input.size());
  const unsigned blocks = std::max(1U, (count + threads * children - 1) / (threads * children));
  Launch launch(stream);
  const Board board(launch, blocks);
  check_small_heap<threads, children><<<blocks, threads, 0, launch.handle()>>>(
      input.empty() ? nullptr : input.data(), count, less, answer, board);
  cu::check_launch("is_heap");
}

template <class T, class Less>
void launch_heap(Stream& stream, Span<const T> input, Less less, HeapAnswer answer,
                 const Tuned& tuned = {}) {
  // Chosen on an H100 by cold-cache time; other architectures take the same, unmeasured. Subtrees
  // of 15 tiles read 1.06 times the input; 31 were 2% faster on 1 GiB, and 18% slower on 16 MiB.
  constexpr Shape shape{.threads = 16 * cu::warp_size,
                        .rows = sizeof(T) <= 16 ? 4 : 1,
                        .blocks_per_sm = sizeof(T) <= 16 ? 3 : 1};
  constexpr std::size_t largest_small_input = std::size_t{1} << 19U;
  const bool is_small =
      input.size() <= largest_small_input && input.size_bytes() <= 4 * largest_small_input;
  const bool has_choice =
      input.size() >= largest_small_input / 32 && input.size() <= largest_small_input * 32;
  if (has_choice ? tuned.pick("short_kernel", is_small ? 1 : 0, {0, 1}) == 1 : is_small) {
    launch_small_heap(stream, input, less, answer);
  } else {
    launch_heap_in<shape>(stream, input, less, answer, tuned);
  }
}

}  // namespace peakline::detail
