#pragma once

#include "kernels/sort/cuda/job.cuh"

namespace peakline::detail::radix {

/// A block's dynamic shared memory: a tile of `Items` keys and values a thread, and a counter for
/// each warp and digit. The block has at least a thread for each digit.
template <class Key, class Value, unsigned Items>
class Stage {
 public:
  static constexpr std::size_t bytes_for(unsigned threads) {
    return std::size_t{slots_for(threads)} * item_bytes<Key, Value> +
           sizeof(unsigned) * digits * (threads / warp_size);
  }

  __device__ static unsigned size() { return blockDim.x * Items; }

  /// Where a thread's item lies. A warp holds a contiguous part of the tile, as rows of 32.
  __device__ static unsigned position(unsigned item) {
    return (warp_index() * Items + item) * warp_size + lane_index();
  }

  __device__ static Key& key(unsigned at) { return keys()[slot(at)]; }
  __device__ static Value& value(unsigned at) { return values()[slot(at)]; }

  __device__ static unsigned* counters(unsigned warp) {
    // NOLINTBEGIN(bugprone-implicit-widening-*): offsets in shared memory have 32 bits
    return reinterpret_cast<unsigned*>(has_values<Value> ? values() + slots_for(blockDim.x)
                                                         : values()) +
           warp * digits;
    // NOLINTEND(bugprone-implicit-widening-*)
  }

 private:
  /// Evenly spread digits, as of 0, 1, 2..., make a warp write at a stride of a power of two. A gap
  /// now and then spreads those writes over the banks.
  static constexpr unsigned between_gaps = 64;

  __host__ __device__ static constexpr unsigned slot(unsigned at) { return at + at / between_gaps; }

  __host__ __device__ static constexpr unsigned slots_for(unsigned threads) {
    return slot(threads * Items);
  }

  __device__ static Key* keys() {
    // NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): CUDA's only spelling
    extern __shared__ uint4 dynamic_shared[];
    return reinterpret_cast<Key*>(dynamic_shared);
  }

  __device__ static Value* values() {
    return reinterpret_cast<Value*>(keys() + slots_for(blockDim.x));
  }
};

}  // namespace peakline::detail::radix
