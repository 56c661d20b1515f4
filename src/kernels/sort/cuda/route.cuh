#pragma once

// How a large sort goes. The device decides, so the host queues the kernels of every way, and each
// returns at once unless its way was chosen.

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <peakline/cuda/detail/instructions.cuh>

namespace peakline::detail::radix {

enum class Way : std::uint8_t { digits, buckets, frequent_keys };

/// Cuts a range of codes into equal parts, and each part again. Codes outside go with its ends.
template <class Key>
struct Ruler {
  Key low;
  Key high;
  unsigned shift;  ///< brings `high - low` down to 32 bits
  unsigned outer;  ///< multiplies away the parts of the earlier cuts
  unsigned parts;  ///< for the first cut, in 2^32 steps

  /// The first cut, into `ways` parts. It needs a range of more codes than that.
  __device__ static Ruler over(Key low, Key high, unsigned ways) {
    const auto beyond = static_cast<unsigned>(std::uint64_t{high - low} >> 32U);
    Ruler ruler{low, high, beyond == 0 ? 0 : highest_bit(beyond) + 1, 1, 0};
    ruler.parts = ruler.in_whole_range(ways);
    return ruler;
  }

  [[nodiscard]] __device__ unsigned part_of(Key code) const { return part_at(distance_of(code)); }

  /// The same in fewer steps, for a code inside the range. Any other gets some part.
  [[nodiscard]] __device__ unsigned part_inside(Key code) const { return part_at(code - low); }

  /// How far along the range `code` lies, of 2^32.
  [[nodiscard]] __device__ unsigned fraction_of(Key code) const {
    return in_whole_range(to_steps(distance_of(code)));
  }

  /// Cuts each of this ruler's parts.
  [[nodiscard]] __device__ Ruler finer(unsigned new_parts) const {
    return {low, high, shift, outer * parts, new_parts};
  }

 private:
  [[nodiscard]] __device__ Key distance_of(Key code) const {
    return min(max(code, low) - low, high - low);
  }

  [[nodiscard]] __device__ unsigned part_at(Key distance) const {
    return __umulhi(to_steps(distance) * outer, parts);
  }

  [[nodiscard]] __device__ unsigned to_steps(Key distance) const {
    return static_cast<unsigned>(sizeof(Key) == 4 ? distance : distance >> shift);
  }

  [[nodiscard]] __device__ unsigned in_whole_range(unsigned amount) const {
    return static_cast<unsigned>((std::uint64_t{amount} << 32U) /
                                 (std::uint64_t{to_steps(high - low)} + 1));
  }
};

/// It starts as zeros.
template <class Key>
struct Route {
  Way way;

  Ruler<Key> ruler;           ///< of the first partition
  unsigned largest_part;      ///< that it left
  bool is_overfull;           ///< that part is too large for its buckets
  unsigned leftover_buckets;  ///< in the output, but not sorted
  unsigned leftover_items;

  unsigned tickets[3];  ///< of each kernel that hands out turns

  unsigned frequent_keys;  ///< distinct ones
  alignas(128) unsigned rare_keys;

  /// Whether the buckets' step that follows `partitions` partitions runs.
  [[nodiscard]] __device__ bool goes_on_after(unsigned partitions) const {
    return way == Way::buckets && (partitions == 0 || !is_overfull);
  }

  /// If not, the digits sort the whole output.
  [[nodiscard]] __device__ bool has_few_leftovers(std::size_t count) const {
    return !is_overfull && leftover_items <= count / 2;
  }
};

}  // namespace peakline::detail::radix
