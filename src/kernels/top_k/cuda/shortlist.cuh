#pragma once

// Reads long rows once, and keeps the few elements that can be among the best.

#include <cstdint>
#include <peakline/cuda/tile.cuh>

#include "kernels/cuda/instructions.cuh"
#include "kernels/top_k/cuda/job.cuh"
#include "kernels/top_k/cuda/sample_plan.hpp"

namespace peakline::detail::selection {

inline constexpr unsigned filter_threads = 256;

template <class Key>
using FilterTile = cu::Tile<Key, filter_threads, 4>;

/// One block a tile of a row. Each warp has a run of it, and waits for no other.
template <class Key>
__global__ void __launch_bounds__(filter_threads)
    fill_shortlists(const __grid_constant__ Job<Key> job, Shortlists<Key> lists,
                    unsigned tiles_a_row) {
  using Tile = FilterTile<Key>;
  constexpr unsigned width = Tile::Row::size;
  constexpr unsigned items = Tile::size / filter_threads;
  constexpr unsigned run = items * cu::warp_size;
  static_assert(run <= longest_run);
  const unsigned row = blockIdx.x / tiles_a_row;
  const unsigned tile_index = blockIdx.x % tiles_a_row;
  const Tile tile =
      Tile::template load<cu::Caching::streaming>(job.row(row), job.length, tile_index, 0);
  const auto place = [](unsigned item) { return Tile::place(item / width) + item % width; };

  follow_last_kernel();  // only now: the input was ready before the call's first kernel
  const Bar<Key> bar = lists.bars[row];
  const unsigned tile_start = tile_index * Tile::size;
  const bool takes_ties = tile_start + cu::warp_index() * run <= bar.index;
  if (!takes_ties && bar.codes.first == 0) {
    return;
  }
  const Key last_code = takes_ties ? bar.codes.last : bar.codes.first - 1;
  unsigned passed = 0;
#pragma unroll
  for (unsigned i = 0; i < items; ++i) {
    passed |= job.code.encode(tile.rows[i / width].items[i % width]) <= last_code ? 1U << i : 0;
  }
  if (const unsigned valid = Tile::length(job.length, tile_index); valid < Tile::size) {
#pragma unroll
    for (unsigned i = 0; i < items; ++i) {
      passed &= place(i) < valid ? ~0U : ~(1U << i);
    }
  }
  if (!__any_sync(cu::all_lanes, passed != 0)) {
    return;
  }

  // The few that passed are read again, a lane to each, while the list finds room for them.
  __shared__ std::uint16_t passed_places[Tile::warps][run];
  std::uint16_t* const places = passed_places[cu::warp_index()];
  const auto lanes = cu::warp_scan(static_cast<unsigned>(__popc(passed)), cu::Sum<unsigned>{}, 0);
  const unsigned before =
      cu::lane_index() == 0 ? atomicAdd(&lists.sizes[row].elements, lanes.total) : 0;
  for (unsigned slot = lanes.exclusive; passed != 0; passed &= passed - 1) {
    places[slot++] = place(__ffs(static_cast<int>(passed)) - 1);
  }
  __syncwarp();
  for (unsigned first = 0; first < lanes.total; first += cu::warp_size) {
    const unsigned slot = min(first + cu::lane_index(), lanes.total - 1);
    const unsigned index = tile_start + places[slot];
    const Key passed_key = job.row(row)[index];
    const unsigned at = cu::shuffle(before, 0) + slot;
    if (at < lists.capacity) {
      lists.standings[std::size_t{row} * lists.capacity + at] = job.standing(passed_key, index);
    }
  }
}

}  // namespace peakline::detail::selection
