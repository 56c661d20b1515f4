#pragma once

#include "kernels/lu/cuda/groups.hpp"
#include "kernels/lu/cuda/relay/exact_step.cuh"

namespace peakline::detail::lu_kernels::relay {

/// What a block has to do in one lap. All counts from the lap's corner.
template <class T>
struct Leg {
  T* corner;
  std::size_t leading;
  unsigned rows;
  unsigned origin;  ///< in the whole matrix
  Columns own;
  unsigned* posted_swaps;
  std::int32_t* pivots;
  std::int32_t* info;
};

/// A thread's rows of its block's columns, in registers. Those that have been pivots are spent:
/// they go on through the arithmetic, and nothing uses the results.
template <class T, unsigned Layers>
class Lap {
 public:
  __device__ explicit Lap(const Leg<T>& leg) : leg_(leg), shared_(*dynamic_shared<Shared<T>>()) {}

  __device__ void run() {
    for_each_value([&](T& value, unsigned layer, unsigned column) {
      value = exists(layer) ? shared_.held(slot_of(layer), column, leg_.rows) : 0;
    });
    shared_.log.reset();
    __syncthreads();
    if (leg_.own.first != 0) {
      follow(min(leg_.own.first, lap_steps));
    }
    if (leg_.own.first < lap_steps) {
      lead();
      store_own_upper();
    } else {
      close_ranks();
    }
  }

 private:
  using Lower = Column<T, Layers>;
  using Row = T[own_columns];

  static constexpr int place_bits = most_layers * warp_size - 1;  ///< a key's layer and lane

  __device__ static unsigned slot_of(unsigned layer) { return layer * threads + threadIdx.x; }

  /// Only the last two layers can lack rows.
  [[nodiscard]] __device__ bool exists(unsigned layer) const {
    return layer + 2 < Layers || slot_of(layer) < leg_.rows;
  }

  template <class Visit>
  __device__ void for_each_value(const Visit& visit) {
#pragma unroll
    for (unsigned layer = 0; layer < Layers; ++layer) {
#pragma unroll
      for (unsigned column = 0; column < own_columns; ++column) {
        visit(values_[layer][column], layer, column);
      }
    }
  }

  template <unsigned Width = own_columns>
  __device__ static void share_if(bool wanted, const Row& row, Row& to) {
#pragma unroll
    for (unsigned column = 0; column < Width; column += Pack<T>::size) {
      store_if(wanted, to + column, row + column);
    }
  }

  template <unsigned Width = own_columns>
  __device__ void share_row(unsigned slot, Row& to) const {
#pragma unroll
    for (unsigned layer = 0; layer < Layers; ++layer) {
      share_if<Width>(slot == slot_of(layer), values_[layer], to);
    }
  }

  __device__ static void read(const Row& from, Row& row) {
#pragma unroll
    for (unsigned column = 0; column < own_columns; column += Pack<T>::size) {
      const Pack<T> pack = Pack<T>::at(from + column);
      memcpy(row + column, &pack, sizeof pack);
    }
  }

  __device__ void fetch_lower(const T* from, Lower& lower, bool wanted = true) const {
#pragma unroll
    for (unsigned layer = 0; layer < Layers; ++layer) {
      lower.items[layer] = 0;
      fetch_if(wanted && exists(layer), from + layer * threads, lower.items[layer]);
    }
  }

  __device__ static bool has_blank(const Lower& lower) {
    bool any = false;
#pragma unroll
    for (const T value : lower.items) {
      any |= is_blank(value);
    }
    return any;
  }

  /// Applies the steps that other blocks take.
  __device__ void follow(unsigned steps) {
    constexpr unsigned ahead = 2;
    constexpr unsigned ring = 2 * ahead;
    static_assert(own_columns % ring == 0);
    Lower lowers[ring]{};
    const T* next = leg_.corner + threadIdx.x;
    unsigned known = shared_.log.await(leg_.posted_swaps, 0, ahead);
#pragma unroll
    for (unsigned i = 0; i < ahead; ++i, next += leg_.leading) {
      fetch_lower(next, lowers[i]);
    }
    share_row(shared_.log[0].slot(), shared_.upper[0]);
#pragma unroll 1
    for (unsigned first = 0; first < steps; first += ring) {
#pragma unroll
      for (unsigned i = 0; i < ring; ++i, next += leg_.leading) {
        const unsigned step = first + i;
        __syncthreads();
        Row upper;
        read(shared_.upper[step], upper);
        // A column can be fetched before it is posted, once its block has posted anything.
        const unsigned needed =
            min(step + ahead + ((step + ahead) % own_columns == 0 ? 1 : 0), steps);
        if (any_lane(either(known < needed, has_blank(lowers[i])))) {
          if (known < needed) {
            known = shared_.log.await(leg_.posted_swaps, known, needed);
          }
          while (has_blank(lowers[i])) {
            fetch_lower(next - ahead * leg_.leading, lowers[i]);
          }
          __syncwarp();
        }
        fetch_lower(next, lowers[(i + ahead) % ring], step + ahead < steps);
        const unsigned slot = shared_.log[step + 1].slot();
        for_each_value([&](T& value, unsigned layer, unsigned column) {
          value -= lowers[i].items[layer] * upper[column];
        });
        share_row(slot, shared_.upper[step + 1]);
      }
    }
  }

  /// Takes the block's own steps.
  __device__ void lead() {
#pragma unroll
    for (unsigned layer = 0; layer < Layers; ++layer) {
      const bool stands =
          exists(layer) && shared_.log.position_of(slot_of(layer)) != SwapLog::spent;
      key_masks_[layer] = stands ? INT_MAX & ~place_bits : 0;
    }
    take_steps<own_columns>(leg_.corner + leg_.own.first * leg_.leading + threadIdx.x);
  }

  /// Each step moves the `Width` columns that are left one place to the left.
  template <unsigned Width>
  __device__ void take_steps(T* to) {
    constexpr unsigned chunk = own_columns / 2;
    constexpr unsigned first = own_columns - Width;
    const unsigned end = min(first + chunk, leg_.own.count);
#pragma unroll 1
    for (unsigned index = first; index < end; ++index, to += leg_.leading) {
      offer<Width>(index);
      __syncthreads();
      eliminate<Width>(index, to);
    }
    if constexpr (Width > chunk) {
      take_steps<Width - chunk>(to);
    }
  }

  /// Whether `key` is under `best`, but by too little to be sure.
  __device__ static bool is_close(int key, int best) {
    return static_cast<unsigned>(key - best) >= static_cast<unsigned>(-place_bits);
  }

  /// Each warp offers its best row by the leading bits. Its bid ends in its number and a doubt.
  template <unsigned Width>
  __device__ void offer(unsigned index) const {
    int keys[Layers];
    int best = 0;
#pragma unroll
    for (unsigned layer = 0; layer < Layers; ++layer) {
      keys[layer] = (leading_bits(values_[layer][0]) & key_masks_[layer]) |
                    static_cast<int>(layer * warp_size + lane_index());
      best = layer == 0 ? keys[0] : max(best, keys[layer]);
    }
    const int warp_best = greatest_of<warp_size>(best);
    T value = values_[0][0];
#pragma unroll
    for (unsigned layer = 1; layer < Layers; ++layer) {
      value = keys[layer] == best ? values_[layer][0] : value;
    }
    const T reciprocal = quick_reciprocal(value);
    Offer<T>& own = shared_.offers[index][warp_index()];
    bool has_rival = false;
#pragma unroll
    for (unsigned layer = 0; layer < Layers; ++layer) {
      has_rival |= is_close(keys[layer], warp_best);
      share_if<Width>(keys[layer] == warp_best, values_[layer], own.row);
    }
    const int bid = (warp_best & ~place_bits) | static_cast<int>(warp_index() * 2) |
                    (any_lane(has_rival) ? 1 : 0);
    if (best == warp_best) {
      own.reciprocal = reciprocal;
      own.slot = slot_of((best & place_bits) / warp_size);
      shared_.bids[index][warp_index()] = bid;
    }
  }

  /// Takes the best offer as the pivot, and posts its swap and its column of L.
  template <unsigned Width>
  __device__ void eliminate(unsigned index, T* to) {
    const unsigned step = leg_.own.first + index;
    const int bid = shared_.bids[index][lane_index() % Shared<T>::warps];
    const int best = greatest_of<warp_size>(bid);
    const Offer<T>& winner =
        shared_.offers[index][static_cast<unsigned>(best) / 2 % Shared<T>::warps];
    const T reciprocal = winner.reciprocal;
    unsigned slot = winner.slot;
    Row upper;
    read(winner.row, upper);
    Lower lower;
#pragma unroll
    for (unsigned layer = 0; layer < Layers; ++layer) {
      lower.items[layer] = values_[layer][0] * reciprocal;
    }
    if (any_lane(either(is_close(bid, best), (best & 1) != 0, leading_bits(reciprocal) == 0))) {
#pragma unroll
      for (unsigned layer = 0; layer < Layers; ++layer) {
        lower.items[layer] = values_[layer][0];
      }
      slot = choose_exactly(lower, leg_.rows);
      Row& chosen = shared_.offers[index][slot % threads / warp_size].row;
      share_row<Width>(slot, chosen);
      __syncthreads();
      read(chosen, upper);
      lower = divide_exactly(lower, upper[0], leg_.info, static_cast<int>(leg_.origin + step + 1));
    }
    shared_.log.post(leg_.posted_swaps, step, slot);
#pragma unroll
    for (unsigned layer = 0; layer < Layers; ++layer) {
      post_if(exists(layer), to + layer * threads, lower.items[layer]);
      key_masks_[layer] = slot_of(layer) == slot ? 0 : key_masks_[layer];
    }
#pragma unroll
    for (unsigned column = 1; column < Width; ++column) {
#pragma unroll
      for (unsigned layer = 0; layer < Layers; ++layer) {
        values_[layer][column - 1] = values_[layer][column] - lower.items[layer] * upper[column];
      }
    }
  }

  /// U goes to the slots of the spent rows, where the late swaps find it. Other blocks may read it
  /// there, so it must not be a blank.
  __device__ void store_own_upper() const {
    __syncthreads();
    const unsigned step = threadIdx.x;
    if (step >= leg_.own.end()) {
      return;
    }
    const Swap swap = shared_.log[step];
    const T* row = shared_.upper[step];
    unsigned column = 0;
    if (step >= leg_.own.first) {
      column = step - leg_.own.first;
      row = shared_.offers[column][swap.slot() % threads / warp_size].row;
      leg_.pivots[step] = static_cast<int>(leg_.origin + swap.position() + 1);
    }
    for (; column < leg_.own.count; ++column, ++row) {
      post_if(true, leg_.corner + (leg_.own.first + column) * leg_.leading + swap.slot(),
              is_blank(*row) ? *row + *row : *row);
    }
  }

  /// Stores the lap's rows of U, and leaves the other rows in order for the next lap.
  __device__ void close_ranks() {
    __syncthreads();
    for (unsigned column = 0; column < leg_.own.count; ++column) {
      leg_.corner[(leg_.own.first + column) * leg_.leading + threadIdx.x] =
          shared_.upper[threadIdx.x][column];
    }
#pragma unroll
    for (unsigned layer = 0; layer < Layers; ++layer) {
      if (const unsigned position = shared_.log.position_of(slot_of(layer));
          exists(layer) && position != SwapLog::spent) {
#pragma unroll
        for (unsigned column = 0; column < own_columns; ++column) {
          shared_.held(position - lap_steps, column, leg_.rows - lap_steps) =
              values_[layer][column];
        }
      }
    }
    __syncthreads();
  }

  const Leg<T>& leg_;
  Shared<T>& shared_;
  T values_[Layers][own_columns];
  int key_masks_[Layers];  ///< the bits of each row that count in the search
};

}  // namespace peakline::detail::lu_kernels::relay
