#pragma once

#include <algorithm>

#include "kernels/sort/cuda/phases.cuh"
#include "kernels/sort/cuda/plan.cuh"
#include "kernels/sort/cuda/tile.cuh"
#include "kernels/sort/cuda/tile_entries.cuh"

namespace peakline::detail::radix {

template <class T>
__device__ void store_global(T* address, T value) {
  __builtin_assume(__isGlobal(address));
  *address = value;
}

/// Writes the Stage's item at `position` to `offsets[its digit] + position`.
///
/// L2 is slow to take part of a 32-byte sector. So a warp's successive windows overlap by just
/// under a sector, and each item is written in the window that holds its whole sector. That gains
/// 10% on pairs. Keys alone are limited by instructions, and their windows do not overlap.
template <unsigned Items, class Key, class Value, class DigitOf>
__device__ void write_stage(Arrays<Key, Value> to, unsigned size, const Count* offsets,
                            DigitOf digit_of) {
  using TileStage = Stage<Key, Value, Items>;
  constexpr unsigned sector = has_values<Value> ? 32 / std::min(sizeof(Key), sizeof(Value)) : 1;
  constexpr unsigned stride = warp_size - (sector - 1);
  constexpr unsigned windows = 4;
  const auto shift = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(to.keys) / sizeof(Key));
  for (unsigned first = warp_index() * windows * stride; first < size + sector - 1;
       first += blockDim.x / warp_size * windows * stride) {
    unsigned positions[windows];
    Key keys[windows];
    // NOLINTNEXTLINE(misc-const-correctness): only pairs write it
    [[maybe_unused]] Value values[windows];
    Count targets[windows];
#pragma unroll
    for (unsigned i = 0; i < windows; ++i) {
      positions[i] = first + i * stride + lane_index() - (sector - 1);
      const unsigned inside = sector == 1 ? positions[i] : min(positions[i], size - 1);
      keys[i] = TileStage::key(inside);
      if constexpr (has_values<Value>) {
        values[i] = TileStage::value(inside);
      }
    }
#pragma unroll
    for (unsigned i = 0; i < windows; ++i) {
      targets[i] = offsets[digit_of(keys[i])] + positions[i];
    }
#pragma unroll
    for (unsigned i = 0; i < windows; ++i) {
      const unsigned sector_lane =
          lane_index() - (static_cast<unsigned>(targets[i]) + shift) % sector;
      if (positions[i] < size && sector_lane < stride) {
        store_global(to.keys + targets[i], keys[i]);
        if constexpr (has_values<Value>) {
          store_global(to.values + targets[i], values[i]);
        }
      }
    }
  }
}

/// One stable pass over the keys, by one place. A tile's loads are in flight while the one before
/// it is written.
template <unsigned Items, class Key, class Value>
__device__ void sort_place(const Job<Key, Value>& job, const Workspace<Key, Value>& workspace,
                           const Step<Key, Value>& step, Phases& phases) {
  using BlockTile = Tile<Key, Value, Items>;
  __shared__ Count offsets[digits];
  Progress& progress = *workspace.progress;
  const unsigned tile_size = BlockTile::TileStage::size();
  const auto size_of_tile = [&](unsigned index) {
    return BlockTile::size_from(std::size_t{index} * tile_size, step.count);
  };
  const bool is_digit = threadIdx.x < digits;
  const bool draws = threadIdx.x == blockDim.x - 1;

  BlockTile tile;
  unsigned index = phases.tile();
  tile.load(step.from, std::size_t{index} * tile_size, size_of_tile(index));
  if (index == 0) {
    const Count start =
        sum_of_lower_digits(is_digit ? progress.digit_counts[step.place][threadIdx.x] : 0);
    if (is_digit) {
      offsets[threadIdx.x] = start;
    }
  }
  unsigned own_tiles = 0;
  for (; index < step.tiles; ++own_tiles) {
    const unsigned size = size_of_tile(index);
    tile.count(job, step.has_stand_ins, step.place, size);
    __syncthreads();

    const TileEntry entry(workspace.tile_entries, index, phases.index());
    unsigned total = 0;
    if (is_digit) {
      total = BlockTile::total();
      if (index == 0) {
        entry.post_running(offsets[threadIdx.x] + total);
      } else {
        entry.post_own(total);
      }
    }
    const unsigned start = sum_of_lower_digits(total);
    if (is_digit) {
      BlockTile::begin_at(start);
    }
    __syncthreads();

    const unsigned drawn = draws ? phases.draw(progress) : 0;
    tile.scatter();
    if (is_digit) {
      if (index != 0) {
        offsets[threadIdx.x] = entry.sum_of_earlier();
        entry.post_running(offsets[threadIdx.x] + total);
      }
      offsets[threadIdx.x] -= start;
    }
    if (draws) {
      phases.announce(drawn);
    }
    __syncthreads();

    index = phases.tile();
    tile.load(step.from, std::size_t{index} * tile_size, size_of_tile(index));
    job.with_order(step.has_stand_ins, [&](auto order) {
      write_stage<Items>(step.to, size, offsets, [order, place = step.place](Key key) {
        return digit_at(order(key), place);
      });
    });
  }
  phases.end(progress, own_tiles, step.tiles);
}

}  // namespace peakline::detail::radix
