#pragma once

#include "kernels/cuda/instructions.cuh"
#include "kernels/sort/cuda/job.cuh"
#include "kernels/sort/cuda/stage.cuh"

namespace peakline::detail::radix {

/// The sum over the lower digits, in the threads that stand for a digit. The whole block calls it.
template <class T>
__device__ T sum_of_lower_digits(T value) {
  __shared__ T warp_totals[digits / warp_size];
  const cu::Scanned<T> lanes = cu::warp_scan(value, cu::Sum<T>{}, 0);
  if (lane_index() == 0 && threadIdx.x < digits) {
    warp_totals[warp_index()] = lanes.total;
  }
  __syncthreads();
  T sum = lanes.exclusive;
#pragma unroll
  for (unsigned warp = 0; warp + 1 < digits / warp_size; ++warp) {
    sum += warp < warp_index() ? warp_totals[warp] : 0;
  }
  return sum;
}

/// The lanes that hold the same digit, by a vote on each bit. `ones` has every bit set: it turns
/// the inversions into multiply-adds, which leaves the logic units to the votes.
__device__ inline unsigned lanes_with_digit(unsigned digit, unsigned ones) {
  unsigned agree[8];
#pragma unroll
  for (unsigned bit = 0; bit < 8; ++bit) {
    asm volatile(
        "{ .reg .pred set; .reg .b32 masked; and.b32 masked, %1, %2; setp.ne.u32 set, masked, 0;"
        "  vote.sync.ballot.b32 %0, set, 0xffffffff; @!set mad.lo.u32 %0, %0, %3, %3; }"
        : "=&r"(agree[bit])
        : "r"(digit), "r"(1U << bit), "r"(ones));
  }
  unsigned lanes = agree[0];  // NOLINT(misc-const-correctness): the assembly writes it
#pragma unroll
  for (unsigned bit = 1; bit < 7; bit += 2) {
    asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(lanes) : "r"(agree[bit]), "r"(agree[bit + 1]));
  }
  return lanes & agree[7];
}

/// An atomic add to shared memory, without the branch that the compiler would put round it.
__device__ inline unsigned add_if(bool adds, unsigned& counter, unsigned amount) {
  asm volatile(
      "{ .reg .pred adds; setp.ne.u32 adds, %2, 0; @adds atom.shared.add.u32 %0, [%1], %0; }"
      : "+r"(amount)
      : "r"(shared_address(&counter)), "r"(adds ? 1 : 0)
      : "memory");
  return amount;
}

/// One thread's part of a tile, which the block sorts by one place into its Stage, stably:
/// `count`, a barrier, `total` and `begin_at` for each digit, a barrier, and `scatter`.
template <class Key, class Value, unsigned Items>
class Tile {
 public:
  using TileStage = Stage<Key, Value, Items>;

  /// The items of a tile that starts at `first`, which may be past the end.
  __device__ static unsigned size_from(std::size_t first, std::size_t count) {
    return static_cast<unsigned>(min(count - min(first, count), std::size_t{TileStage::size()}));
  }

  /// Items from `size` on are padding, which sorts last.
  __device__ void load(Arrays<Key, Value> from, std::size_t first, unsigned size) {
    load_array(from.keys + first, size, keys_);
    if constexpr (has_values<Value>) {
      load_array(from.values + first, size, values_);
    }
  }

  __device__ void set(unsigned item, Key key, Value value) {
    keys_[item] = key;
    values_[item] = value;
  }

  __device__ void load_stage() {
#pragma unroll
    for (unsigned i = 0; i < Items; ++i) {
      keys_[i] = TileStage::key(TileStage::position(i));
      if constexpr (has_values<Value>) {
        values_[i] = TileStage::value(TileStage::position(i));
      }
    }
  }

  __device__ void store(Arrays<Key, Value> to, std::size_t first, unsigned size) const {
    store_array(to.keys + first, size, keys_);
    if constexpr (has_values<Value>) {
      store_array(to.values + first, size, values_);
    }
  }

  __device__ void count(const Job<Key, Value>& job, bool has_stand_ins, unsigned place,
                        unsigned size) {
    job.with_order(has_stand_ins, [&](auto order) {
      take_digits([=](Key key) { return digit_at(order(key), place); });
    });
    count_taken(size);
  }

  /// With `count_taken`, this stands for `count` where a digit is not a byte of the code.
  template <class DigitOf>
  __device__ void take_digits(DigitOf digit_of) {
    const auto two_from = [&](unsigned i) {
      return __byte_perm(digit_of(keys_[i]), digit_of(keys_[i + 1]), 0x40);
    };
#pragma unroll
    for (unsigned i = 0; i < Items; i += 4) {
      digits_[i / 4] = __byte_perm(two_from(i), two_from(i + 2), 0x5410);
    }
  }

  __device__ void count_taken(unsigned size) {
    if (size < TileStage::size()) {
      make_padding_last(size);
    }
    unsigned* counters = TileStage::counters(warp_index());
#pragma unroll
    for (unsigned row = 0; row < digits / 4; row += warp_size) {
      reinterpret_cast<uint4*>(counters)[row + lane_index()] = uint4{};
    }
    __syncwarp();
#pragma unroll
    for (unsigned i = 0; i < Items; ++i) {
      atomicAdd(&counters[digit_at(digits_[i / 4], i % 4)], 1U);
    }
  }

  /// How many items have this thread's digit.
  __device__ static unsigned total() {
    unsigned sum = 0;
#pragma unroll 8
    for (unsigned warp = 0; warp < blockDim.x / warp_size; ++warp) {
      sum += TileStage::counters(warp)[threadIdx.x];
    }
    return sum;
  }

  /// Turns each warp's count of this thread's digit into the position of its first such item.
  __device__ static void begin_at(unsigned start) {
#pragma unroll 8
    for (unsigned warp = 0; warp < blockDim.x / warp_size; ++warp) {
      unsigned& counter = TileStage::counters(warp)[threadIdx.x];
      const unsigned counted = counter;
      counter = start;
      start += counted;
    }
    if (warp_index() == 0) {
      opaque_zero() = 0;
    }
  }

  __device__ void scatter() const {
    const unsigned zero = opaque_zero();
    const unsigned lower_lanes = (1U << lane_index()) - 1;
    unsigned* counters = TileStage::counters(warp_index());
#pragma unroll
    for (unsigned i = 0; i < Items; ++i) {
      const unsigned digit = digit_at(digits_[i / 4], i % 4 + zero);
      const unsigned peers = lanes_with_digit(digit, ~zero);
      const auto earlier = static_cast<unsigned>(__popc(peers & lower_lanes));
      const unsigned last_peer = highest_bit(peers);
      const unsigned start = add_if(lane_index() == last_peer, counters[digit], earlier + 1);
      const unsigned target = cu::shuffle(start, last_peer) + earlier;
      TileStage::key(target) = keys_[i];
      if constexpr (has_values<Value>) {
        TileStage::value(target) = values_[i];
      }
    }
  }

 private:
  /// A zero that the compiler cannot see. Without it `scatter` would keep every counter's address
  /// from `count`, and spill registers.
  __device__ static volatile unsigned& opaque_zero() {
    __shared__ unsigned zeros[warp_size];
    return zeros[lane_index()];
  }

  __device__ static int window_start(unsigned i) { return static_cast<int>(i * warp_size); }

  template <class T>
  __device__ static void load_array(const T* data, unsigned size, T (&items)[Items]) {
    data += TileStage::position(0);
    __builtin_assume(__isGlobal(data));
    const auto left = static_cast<int>(size - TileStage::position(0));
    if (size == TileStage::size()) {
#pragma unroll
      for (unsigned i = 0; i < Items; ++i) {
        items[i] = data[std::size_t{i} * warp_size];
      }
    } else {
#pragma unroll
      for (unsigned i = 0; i < Items; ++i) {
        items[i] = window_start(i) < left ? data[std::size_t{i} * warp_size] : 0;
      }
    }
  }

  template <class T>
  __device__ static void store_array(T* data, unsigned size, const T (&items)[Items]) {
    data += TileStage::position(0);
    const auto left = static_cast<int>(size - TileStage::position(0));
#pragma unroll
    for (unsigned i = 0; i < Items; ++i) {
      if (window_start(i) < left) {
        data[std::size_t{i} * warp_size] = items[i];
      }
    }
  }

  __device__ void make_padding_last(unsigned size) {
    const auto left = static_cast<int>(size - TileStage::position(0));
#pragma unroll
    for (unsigned i = 0; i < Items; ++i) {
      digits_[i / 4] |= window_start(i) < left ? 0 : (digits - 1) << (i % 4 * 8);
    }
  }

  Key keys_[Items];
  Value values_[Items];
  unsigned digits_[Items / 4];  ///< four to a word
};

}  // namespace peakline::detail::radix
