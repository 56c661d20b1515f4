// Four scans on the GPU. Each removes the largest waste of the one before.

#include <bit>
#include <initializer_list>
#include <peakline/copy.hpp>
#include <utility>

#include "ladder/launch.cuh"

namespace peakline::suite::ladder {
namespace {

// 1. Naive (Hillis and Steele). In each pass every element adds the one `reach` before it, and
// `reach` doubles: log n passes over the whole array, n log n additions.

__global__ void shift_right(const Word* input, Word* output, unsigned count) {
  if (const unsigned i = thread_index(); i < count) {
    output[i] = i == 0 ? 0 : input[i - 1];
  }
}

__global__ void add_earlier(const Word* from, Word* to, unsigned count, unsigned reach) {
  if (const unsigned i = thread_index(); i < count) {
    to[i] = i < reach ? from[i] : from[i] + from[i - reach];
  }
}

// 2. Work-efficient (Blelloch). See the array as a binary tree, where a node over `width` elements
// lives in the last of them. Sweep up to give each node its sum, then down to give each the sum of
// everything before it: 2n additions.

__device__ void sweep_up(Word& left_child, Word& node) { node += left_child; }

__device__ void sweep_down(Word& left_child, Word& node) {
  const Word left_sum = left_child;
  left_child = node;
  node += left_sum;
}

using Sweep = void (*)(Word&, Word&);

__global__ void pad_with_zeros(const Word* input, unsigned count, Word* tree, unsigned leaves) {
  if (const unsigned i = thread_index(); i < leaves) {
    tree[i] = i < count ? input[i] : 0;
  }
}

/// A thread for each element, although only one in `width` is a node of this level.
template <Sweep sweep>
__global__ void sweep_by_element(Word* tree, unsigned leaves, unsigned width) {
  if (const unsigned i = thread_index(); i < leaves && (i + 1) % width == 0) {
    sweep(tree[i - width / 2], tree[i]);
  }
}

// 3. Compacted thread indices. Number the nodes instead of the elements, and launch only as many
// threads as the level has nodes.

template <Sweep sweep>
__global__ void sweep_by_node(Word* tree, unsigned leaves, unsigned width) {
  if (const unsigned node = thread_index(); node < leaves / width) {
    const unsigned i = (node + 1) * width - 1;
    sweep(tree[i - width / 2], tree[i]);
  }
}

/// Steps 2 and 3 differ only in their kernels, and in how many threads a level of `width` gets.
template <class Level, class Threads>
void scan_tree(Stream& stream, const Job& job, Level up, Level down, Threads threads_for) {
  const Launcher launch(stream, job);
  const unsigned leaves = std::bit_ceil(job.count());
  Word* tree = job.work.data();
  launch(pad_with_zeros, leaves, job.input.data(), job.count(), tree, leaves);
  for (unsigned width = 2; width <= leaves; width *= 2) {
    launch(up, threads_for(leaves, width), tree, leaves, width);
  }
  fill_bytes(stream, job.work.subspan(leaves - 1, 1), 0);  // nothing comes before the root
  for (unsigned width = leaves; width >= 2; width /= 2) {
    launch(down, threads_for(leaves, width), tree, leaves, width);
  }
  copy(stream, job.work.subspan(0, job.count()), job.output);
}

// 4. Shared memory. A block runs both sweeps on a tile without leaving the chip, so a level costs
// a barrier instead of a launch and a trip to memory. The tiles' totals are scanned in the same
// way, and added back.

constexpr unsigned largest_tile = 2 * 1024;
constexpr unsigned banks = 32;

/// Word i of shared memory is in bank i % 32, and a bank serves one thread at a time. A level's
/// nodes lie a power of two apart, so they would crowd into a few banks. Skipping a word after
/// every 32 spreads them out.
__host__ __device__ constexpr unsigned padded(unsigned index) { return index + index / banks; }

template <Sweep sweep>
__device__ void sweep_tile(Word* tile, unsigned width) {
  __syncthreads();
  if (const unsigned i = (threadIdx.x + 1) * width - 1; i < 2 * blockDim.x) {
    sweep(tile[padded(i - width / 2)], tile[padded(i)]);
  }
}

__global__ void scan_each_tile(const Word* input, Word* output, unsigned count, Word* totals) {
  __shared__ Word tile[padded(largest_tile)];
  const unsigned size = 2 * blockDim.x;
  const unsigned first = blockIdx.x * size;
  const unsigned mine[] = {threadIdx.x, threadIdx.x + blockDim.x};

  for (const unsigned i : mine) {
    tile[padded(i)] = first + i < count ? input[first + i] : 0;
  }
  for (unsigned width = 2; width <= size; width *= 2) {
    sweep_tile<sweep_up>(tile, width);
  }
  if (threadIdx.x == 0) {  // the thread that has just written the root
    totals[blockIdx.x] = tile[padded(size - 1)];
    tile[padded(size - 1)] = 0;
  }
  for (unsigned width = size; width >= 2; width /= 2) {
    sweep_tile<sweep_down>(tile, width);
  }
  __syncthreads();
  for (const unsigned i : mine) {
    if (first + i < count) {
      output[first + i] = tile[padded(i)];
    }
  }
}

__global__ void add_earlier_tiles(Word* output, unsigned count, const Word* before_tile) {
  const unsigned first = blockIdx.x * 2 * blockDim.x + threadIdx.x;
  for (const unsigned i : {first, first + blockDim.x}) {
    if (i < count) {
      output[i] += before_tile[blockIdx.x];
    }
  }
}

}  // namespace

void scan_naive(Stream& stream, const Job& job) {
  const Launcher launch(stream, job);
  const unsigned count = job.count();
  Word* from = job.output.data();
  Word* to = job.work.data();
  if (std::bit_width(count - 1) % 2 != 0) {  // so that the last pass writes the output
    std::swap(from, to);
  }
  launch(shift_right, count, job.input.data(), from, count);
  for (unsigned reach = 1; reach < count; reach *= 2) {
    launch(add_earlier, count, from, to, count, reach);
    std::swap(from, to);
  }
}

void scan_work_efficient(Stream& stream, const Job& job) {
  scan_tree(stream, job, sweep_by_element<sweep_up>, sweep_by_element<sweep_down>,
            [](unsigned leaves, unsigned /*width*/) { return leaves; });
}

void scan_compacted_threads(Stream& stream, const Job& job) {
  scan_tree(stream, job, sweep_by_node<sweep_up>, sweep_by_node<sweep_down>,
            [](unsigned leaves, unsigned width) { return leaves / width; });
}

// NOLINTNEXTLINE(misc-no-recursion): each level is at least 256 times smaller
void scan_tiles(const Launcher& launch, const Word* input, Word* output, unsigned count,
                Word* totals) {
  const unsigned tiles = (count - 1) / (2 * launch.block) + 1;
  launch(scan_each_tile, tiles * launch.block, input, output, count, totals);
  if (tiles > 1) {
    scan_tiles(launch, totals, totals, tiles, totals + tiles);
    launch(add_earlier_tiles, tiles * launch.block, output, count, totals);
  }
}

void scan_shared_memory(Stream& stream, const Job& job) {
  scan_tiles(Launcher(stream, job), job.input.data(), job.output.data(), job.count(),
             job.work.data());
}

}  // namespace peakline::suite::ladder
