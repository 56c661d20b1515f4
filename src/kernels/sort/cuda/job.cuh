#pragma once

// What the sort's kernels are given, and how they see a key as digits.

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <peakline/cuda/detail/instructions.cuh>
#include <peakline/cuda/warp.cuh>
#include <type_traits>

#include "kernels/sort/cuda/route.cuh"
#include "kernels/sort/key_code.hpp"

namespace peakline::detail::radix {

using cu::all_lanes;
using cu::lane_index;
using cu::warp_index;
using cu::warp_size;

/// A digit is a byte of a key's code. Place 0 is the least significant.
inline constexpr unsigned digits = 256;
inline constexpr unsigned most_places = 8;

template <class Key>
inline constexpr unsigned all_places = (1U << sizeof(Key)) - 1;

/// No kernel of a sort declares more shared memory than this.
inline constexpr std::size_t most_static_bytes = 8 << 10U;

using Count = unsigned long long;  // the type that atomicAdd takes

struct NoValue {};

template <class Value>
inline constexpr bool has_values = !std::is_same_v<Value, NoValue>;

template <class Key, class Value>
inline constexpr unsigned item_bytes = sizeof(Key) + (has_values<Value> ? sizeof(Value) : 0);

template <class Key, class Value>
struct Arrays {
  Key* keys;
  Value* values;

  [[nodiscard]] __device__ Arrays from(std::size_t first) const {
    return {keys + first, has_values<Value> ? values + first : nullptr};
  }
};

template <class Key, class Value>
struct Job {
  Arrays<Key, Value> input;
  Arrays<Key, Value> output;  ///< may be the input
  std::size_t count;
  KeyCode<Key> code;
  unsigned places;  ///< a bit for each place that counts

  __device__ Key stand_in(Key key) const {
    return has_values<Value> && code.is_float() ? code.stand_in(key) : key;
  }

  /// The number by which `key` is ordered.
  __device__ Key order(Key key) const {
    return has_values<Value> ? code.rank(key) : code.encode(key);
  }

  /// Calls `body(order)` with a function that does the same in the fewest steps.
  template <class Body>
  __device__ void with_order(bool has_stand_ins, const Body& body) const {
    if (!code.is_float()) {
      body([flips = code.sign ^ code.invert](Key key) -> Key { return key ^ flips; });
    } else if (has_values<Value> && !has_stand_ins) {
      body([this](Key key) { return code.flip(key); });
    } else {
      body([this](Key key) { return order(key); });
    }
  }
};

/// What the blocks of a sort share. It starts as zeros.
struct Progress {
  /// The most that a plan takes: six places and the runs, then all eight places and a copy.
  static constexpr unsigned most_phases = 16;

  struct Phase {
    alignas(128) unsigned tickets;
    alignas(128) unsigned tiles_done;
  };

  Count digit_counts[most_places][digits];
  Phase phases[most_phases + 1];
  unsigned has_stand_ins;
  unsigned has_long_run;
};

/// The items that are sorted digit by digit.
template <class Key, class Value>
struct Share {
  Arrays<Key, Value> input;
  Arrays<Key, Value> output;
  Arrays<Key, Value> spare;
  std::size_t count;
};

template <class Key, class Value>
struct Workspace {
  Arrays<Key, Value> spare;
  Progress* progress;
  unsigned tile_size;
  Count* tile_entries;      ///< `digits` for each tile
  const Route<Key>* route;  ///< of a sort large enough to have other ways

  /// What the route's way leaves to the digits.
  [[nodiscard]] __device__ Share<Key, Value> share_of(const Job<Key, Value>& job) const {
    if (route == nullptr || route->way == Way::digits) {
      return {job.input, job.output, spare, job.count};
    }
    if (route->way == Way::frequent_keys) {
      return {spare, spare, job.output, route->rare_keys};
    }
    if (route->has_few_leftovers(job.count)) {
      return {spare, spare, spare.from(route->leftover_items), route->leftover_items};
    }
    return {job.output, job.output, spare, job.count};
  }

  [[nodiscard]] __device__ unsigned tiles_for(std::size_t count) const {
    return static_cast<unsigned>((count + tile_size - 1) / tile_size);
  }
};

__device__ inline unsigned digit_at(std::uint32_t code, unsigned place) {
  constexpr unsigned zero_above = 0x4440;
  return __byte_perm(code, 0, zero_above + place);
}

__device__ inline unsigned digit_at(std::uint64_t code, unsigned place) {
  return __byte_perm(static_cast<unsigned>(code), static_cast<unsigned>(code >> 32U), place) %
         digits;
}

}  // namespace peakline::detail::radix
