#pragma once

// Reads long rows once, and keeps the few elements that can be among the best.

#include <peakline/cuda/block.cuh>
#include <peakline/cuda/tile.cuh>

#include "kernels/top_k/cuda/sample_plan.hpp"
#include "kernels/top_k/cuda/selector.cuh"

namespace peakline::detail::selection {

/// One block a row. Each thread keeps only its best draw, which can only loosen the bar.
template <class Key>
__global__ void __launch_bounds__(most_threads)
    set_bars(const __grid_constant__ Job<Key> job, Shortlists<Key> lists, SamplePlan sample) {
  __shared__ Selector<Key> selector;
  const Key* row = job.row(blockIdx.x);
  Standing<Key> best = ~Standing<Key>{0};
  for_each_number(
      sample.draws(),
      [&](unsigned part) {
        const unsigned index = sample.index_of(part, job.length);
        return job.standing(row[index], index);
      },
      [&](Standing<Key> drawn) { best = drawn < best ? drawn : best; });

  const auto take = [&](Standing<Key> drawn, bool is_bar) {
    if (is_bar) {
      lists.bars[blockIdx.x] = drawn;
      lists.sizes[blockIdx.x] = 0;
    }
  };
  selector.pick([&](const auto& visitor) { visitor(best); }, blockDim.x, job.length, sample.rank,
                take);
}

inline constexpr unsigned filter_threads = 256;

template <class Key>
using FilterTile = cu::Tile<Key, filter_threads, 4>;

/// One block a tile of a row.
template <class Key>
__global__ void __launch_bounds__(filter_threads)
    fill_shortlists(const __grid_constant__ Job<Key> job, Shortlists<Key> lists,
                    unsigned tiles_a_row) {
  using Tile = FilterTile<Key>;
  constexpr unsigned width = Tile::Row::size;
  constexpr unsigned items = Tile::size / filter_threads;
  __shared__ cu::BlockScan<unsigned, filter_threads> block_scan;
  __shared__ unsigned block_start;
  const unsigned row = blockIdx.x / tiles_a_row;
  const unsigned tile_index = blockIdx.x % tiles_a_row;
  const Tile tile =
      Tile::template load<cu::Caching::streaming>(job.row(row), job.length, tile_index, 0);
  const Standing<Key> bar = lists.bars[row];
  const unsigned valid = Tile::length(job.length, tile_index);
  const auto place = [](unsigned item) { return Tile::place(item / width) + item % width; };

  Standing<Key> standings[items];
  unsigned passed = 0;
#pragma unroll
  for (unsigned i = 0; i < items; ++i) {
    standings[i] =
        job.standing(tile.rows[i / width].items[i % width], tile_index * Tile::size + place(i));
    passed |= standings[i] <= bar ? 1U << i : 0;
  }
  if (valid < Tile::size) {
#pragma unroll
    for (unsigned i = 0; i < items; ++i) {
      passed &= place(i) < valid ? ~0U : ~(1U << i);
    }
  }

  const auto threads =
      block_scan.scan(static_cast<unsigned>(__popc(passed)), cu::Sum<unsigned>{}, 0);
  if (threads.total == 0) {
    return;
  }
  if (threadIdx.x == 0) {
    block_start = atomicAdd(&lists.sizes[row], threads.total);
  }
  __syncthreads();
  if (passed != 0 && block_start + threads.total <= lists.capacity) {
    Standing<Key>* to =
        lists.standings + std::size_t{row} * lists.capacity + block_start + threads.exclusive;
#pragma unroll
    for (unsigned i = 0; i < items; ++i) {
      if ((passed >> i & 1U) != 0) {
        *to++ = standings[i];
      }
    }
  }
}

}  // namespace peakline::detail::selection
