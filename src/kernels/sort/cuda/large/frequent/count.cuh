#pragma once

#include "kernels/sort/cuda/large/frequent/table.cuh"

namespace peakline::detail::radix::large {

/// A warp's rare keys, which it appends to the others in long runs.
template <class Key>
class RareKeys {
 public:
  static constexpr unsigned rows = 32 / sizeof(Key);
  static constexpr unsigned capacity = rows * warp_size;

  __device__ RareKeys(Key* held, Key* all, unsigned& count)
      : held_(held), all_(all), count_(count) {}

  /// `chosen` has a bit for each of the lane's rare keys.
  __device__ void add(const Key* keys, unsigned chosen) {
    const auto lanes = cu::warp_scan<unsigned>(__popc(chosen), cu::Sum<unsigned>{}, 0);
    if (size_ + lanes.total > capacity) {
      flush();
    }
    Key* next = held_ + size_ + lanes.exclusive;
    size_ += lanes.total;
#pragma unroll
    for (unsigned i = 0; i < rows; ++i) {
      if ((chosen >> i & 1U) != 0) {
        *next++ = keys[i];
      }
    }
  }

  __device__ void flush() {
    __syncwarp();
    Key* to = all_ + cu::shuffle(lane_index() == 0 ? atomicAdd(&count_, size_) : 0, 0);
    for_each_in_lines<warp_size, rows>(
        to, size_, [&](int first, int offset) { (to + first)[offset] = held_[first + offset]; });
    size_ = 0;
    __syncwarp();
  }

 private:
  Key* held_;
  Key* all_;
  unsigned& count_;
  unsigned size_ = 0;
};

/// A block's copy of the table, in shared memory: for each slot, its tag above a short count.
///
/// A thread that sees the top bit of such a count moves it to the table's before it adds. So beyond
/// that bit a count gains at most what all threads add in one call, and never reaches the tag.
template <class Key>
class SlotCounts {
  using Table = FrequentTable<Key>;
  static constexpr unsigned rows = RareKeys<Key>::rows;
  static constexpr unsigned top_bit = 1U << (Table::count_bits - 1);
  static_assert(frequent_threads * rows <= top_bit);

 public:
  /// There is one more word than slots, which counts the rare keys: a branch would be slower.
  __device__ SlotCounts(Key* words, const Table& table) : words_(words), table_(table) {
#pragma unroll 8
    for (unsigned slot = threadIdx.x; slot < table_.slots; slot += frequent_threads) {
      words_[slot] = table_.winners[slot] << Table::count_bits;
    }
    __syncthreads();
  }

  /// Counts the frequent keys among those that `present` has a bit for, and returns the others'
  /// bits.
  __device__ unsigned add(const Key* keys, unsigned present) const {
    unsigned slots[rows];
    unsigned seen = 0;
    unsigned rare = 0;
#pragma unroll
    for (unsigned i = 0; i < rows; ++i) {
      const Key hash = Table::hash_of(keys[i]);
      const unsigned slot = Table::cell_of(hash, table_.slots);
      const Key count = read(slot) - (hash << Table::count_bits);
      const bool is_frequent = count < 2 * top_bit && (present >> i & 1U) != 0;
      slots[i] = is_frequent ? slot : table_.slots;
      seen |= is_frequent ? static_cast<unsigned>(count) : 0;
      rare |= is_frequent ? 0 : 1U << i;
    }
    if ((seen & top_bit) != 0) {
#pragma unroll
      for (const unsigned slot : slots) {
        move_top_bit(slot);
      }
    }
#pragma unroll
    for (const unsigned slot : slots) {
      atomicAdd(low_half(slot), 1U);
    }
    return rare & present;
  }

  __device__ void add_to_table() const {
    __syncthreads();
    for (unsigned slot = threadIdx.x; slot < table_.slots; slot += frequent_threads) {
      if (const unsigned count = *low_half(slot) % (2 * top_bit); count != 0) {
        atomicAdd(&table_.counts[slot], count);
      }
    }
  }

 private:
  __device__ unsigned* low_half(unsigned slot) const {
    return reinterpret_cast<unsigned*>(&words_[slot]);
  }

  __device__ Key read(unsigned slot) const { return static_cast<volatile Key*>(words_)[slot]; }

  __device__ void move_top_bit(unsigned slot) const {
    if (slot != table_.slots && (read(slot) & top_bit) != 0 &&
        (atomicAnd(low_half(slot), ~top_bit) & top_bit) != 0) {
      atomicAdd(&table_.counts[slot], top_bit);
    }
  }

  Key* words_;
  const Table& table_;
};

template <class Key>
constexpr std::size_t counting_bytes(unsigned slots) {
  return sizeof(Key) * (frequent_threads * RareKeys<Key>::rows + slots + 1);
}

template <class Key>
__global__ void __launch_bounds__(frequent_threads, 1)
    count_frequent_keys(const __grid_constant__ Job<Key, NoValue> job,
                        const __grid_constant__ FrequentTable<Key> table, Key* rare_keys,
                        Route<Key>* route) {
  constexpr unsigned step = RareKeys<Key>::rows;
  constexpr unsigned rows = 2 * step;
  constexpr unsigned tile_size = frequent_threads * rows;
  follow_last_kernel();
  if (route->way != Way::frequent_keys) {
    return;
  }
  Key* held = &dynamic_shared_as<Key>();
  RareKeys<Key> rare(held + warp_index() * RareKeys<Key>::capacity, rare_keys, route->rare_keys);
  const SlotCounts<Key> counts(held + frequent_threads * step, table);

  const auto count = static_cast<unsigned>(job.count);
  Key next[rows];
  const auto load = [&](unsigned first) {
    const auto* from =
        reinterpret_cast<const Plain<Key>*>(job.input.keys) + (first + position_of<rows>(0));
#pragma unroll
    for (unsigned i = 0; i < rows; ++i) {
      next[i] = is_among<rows>(count - first, i) ? __ldcs(from + i * warp_size) : 0;
    }
  };
  load(blockIdx.x * tile_size);
  for (unsigned first = blockIdx.x * tile_size; first < count; first += gridDim.x * tile_size) {
    Key keys[rows];
    memcpy(keys, next, sizeof keys);
    load(first + gridDim.x * tile_size);
    const unsigned left = count - min(count, first + position_of<rows>(0));
    const unsigned present = (1U << min((left + warp_size - 1) / warp_size, rows)) - 1;
#pragma unroll
    for (unsigned i = 0; i < rows; i += step) {
      rare.add(keys + i, counts.add(keys + i, present >> i));
    }
  }
  rare.flush();
  counts.add_to_table();
}

}  // namespace peakline::detail::radix::large
