#pragma once

#include "kernels/sort/cuda/large/buckets/counters.cuh"
#include "kernels/sort/cuda/large/buckets/gather.cuh"
#include "kernels/sort/cuda/large/buckets/turns.cuh"
#include "kernels/sort/cuda/tile.cuh"

namespace peakline::detail::radix::large {

/// Orders a tile of keys by way, in any order within a way. Each way has a counter for each lane,
/// or for as many as there is room for, so that the atomics meet no conflicts whatever the keys.
template <class Key, class Shape>
class UnstableTile {
  static constexpr unsigned items = Shape::items;
  using WayCounters = Counters<Shape::threads, Shape::counters>;

  struct Shared {
    WayCounters counters;
    Key keys[Shape::threads * items];
  };

 public:
  static constexpr std::size_t shared_bytes = sizeof(Shared);
  static constexpr unsigned most_ways = 512;

  __device__ explicit UnstableTile(unsigned ways)
      : ways_(ways), copies_(min(warp_size, 1U << highest_bit(WayCounters::size / ways))) {
    shared().counters.clear();
  }

  __device__ void set(unsigned item, Key key, NoValue) { keys_[item] = key; }

  template <class WayOf>
  __device__ void count(unsigned size, WayOf way_of) const {
#pragma unroll
    for (unsigned i = 0; i < items; ++i) {
      WayCounters::count(counter_of(i, size, way_of));
    }
  }

  template <class WayOf>
  __device__ void stage(unsigned size, WayOf way_of, TileEnds ends) const {
    WayCounters& counters = shared().counters;
    counters.scan();
    __syncthreads();
    WayCounters::template take<items>(
        [&](unsigned i) { return counter_of(i, size, way_of); },
        [&](unsigned i, unsigned at) { shared().keys[at] = keys_[i]; });
    __syncthreads();
    const unsigned last = min(WayCounters::first_own() + Shape::counters, ways_ * copies_);
#pragma unroll 1
    for (unsigned at = WayCounters::first_own() | (copies_ - 1); at < last; at += copies_) {
      ends[at >> highest_bit(copies_)] = static_cast<std::uint16_t>(counters.end_of(at));
    }
    counters.clear();
  }

  __device__ static void store(Arrays<Key, NoValue> to, Part tile) {
    Key* keys = to.keys + tile.begin;
    for_each_in_lines<Shape::threads, items>(keys, tile.size, [&](int first, int offset) {
      (keys + first)[offset] = shared().keys[first + offset];
    });
  }

 private:
  __device__ static Shared& shared() { return dynamic_shared_as<Shared>(); }

  template <class WayOf>
  __device__ unsigned* counter_of(unsigned item, unsigned size, WayOf way_of) const {
    return shared().counters.choose(is_among<items>(size, item),
                                    way_of(keys_[item]) * copies_ + (lane_index() & (copies_ - 1)));
  }

  unsigned ways_;
  unsigned copies_;
  Key keys_[items];
};

/// The same for pairs, which keep their order within a way.
template <class Key, class Value, class Shape>
class StableTile {
  using BlockTile = Tile<Key, Value, Shape::items>;
  using TileStage = BlockTile::TileStage;

 public:
  static constexpr std::size_t shared_bytes = TileStage::bytes_for(Shape::threads);
  static constexpr unsigned most_ways = digits;

  __device__ explicit StableTile(unsigned ways) : ways_(ways) {
    __builtin_assume(blockDim.x == Shape::threads);
  }

  __device__ void set(unsigned item, Key key, Value value) { tile_.set(item, key, value); }

  template <class WayOf>
  __device__ void count(unsigned size, WayOf way_of) {
    tile_.take_digits(way_of);
    tile_.count_taken(size);
  }

  template <class WayOf>
  __device__ void stage(unsigned size, WayOf, TileEnds ends) const {
    const unsigned total = threadIdx.x < digits ? BlockTile::total() : 0;
    const unsigned start = sum_of_lower_digits(total);
    if (threadIdx.x < digits) {
      BlockTile::begin_at(start);
    }
    if (threadIdx.x < ways_) {  // the padding counts as the last digit
      ends[threadIdx.x] = static_cast<std::uint16_t>(min(start + total, size));
    }
    __syncthreads();
    tile_.scatter();
    __syncthreads();
  }

  __device__ static void store(Arrays<Key, Value> to, Part tile) {
    Key* keys = to.keys + tile.begin;
    Value* values = to.values + tile.begin;
    for_each_in_lines<Shape::threads, Shape::items>(keys, tile.size, [&](int first, int offset) {
      (keys + first)[offset] = TileStage::key(first + offset);
      (values + first)[offset] = TileStage::value(first + offset);
    });
  }

 private:
  unsigned ways_;
  BlockTile tile_;
};

template <class Key, class Value, class Shape>
using PartitionTile =
    std::conditional_t<has_values<Value>, StableTile<Key, Value, Shape>, UnstableTile<Key, Shape>>;

/// Gathers each tile of each part, orders it by way, and writes it to the part's stretch of the
/// output. A tile's loads are in flight while the one before it is written.
template <class Key, class Value, class Shape>
__global__ void __launch_bounds__(Shape::threads, Shape::blocks)
    partition(const __grid_constant__ Job<Key, Value> job, const __grid_constant__ Cut cut,
              Route<Key>* route) {
  follow_last_kernel();
  if (!route->goes_on_after(cut.earlier_cuts)) {
    return;
  }
  // From shared memory, or the compiler would keep each key's way across barriers, and spill.
  __shared__ Ruler<Key> ruler;
  if (threadIdx.x == 0) {
    ruler = cut.earlier_cuts == 0 ? route->ruler : route->ruler.finer(cut.ways);
  }
  const auto read_ruler = [&] {
    return [copy = ruler, flips = job.code.sign ^ job.code.invert](Key key) {
      return copy.part_of(key ^ flips);
    };
  };
  PartitionTile<Key, Value, Shape> tile(cut.ways);
  Gather<Shape::threads, Shape::items> gather;
  // Blocks that run together take the same tile of each part, whose pieces are neighbours.
  const unsigned parts = cut.from.count;
  const unsigned all_turns =
      parts * (cut.earlier_cuts == 0 ? cut.most_tiles
                                     : (route->largest_part + Shape::size - 1) / Shape::size);
  const auto find = [&](unsigned turn) {
    gather.find(cut.from, turn < all_turns ? turn % parts : parts, turn / parts);
  };
  const auto load = [&] {
    gather.load(cut.from, job.input, Key{},
                [&](unsigned i, Key key, Value value) { tile.set(i, key, value); });
  };

  find(blockIdx.x);
  gather.fetch(cut.from);
  load();
  for (Turns<1> turns(route->tickets[cut.earlier_cuts]); turns[0] < all_turns; turns.advance()) {
    const Part stretch = gather.tile();
    const unsigned drawn = turns.draw();
    __syncthreads();
    find(turns[1]);
    if (stretch.size != 0) {
      tile.count(stretch.size, read_ruler());
    }
    turns.announce(drawn);
    gather.fetch(cut.from);
    __syncthreads();
    if (stretch.size != 0) {
      tile.stage(stretch.size, read_ruler(), cut.ends_of(turns[0] % parts, turns[0] / parts));
    }
    load();
    tile.store(job.output, stretch);
  }
}

}  // namespace peakline::detail::radix::large
