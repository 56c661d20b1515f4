#pragma once

#include "kernels/sort/cuda/large/frequent/place.cuh"

namespace peakline::detail::radix::large {

/// The warp writes `key_at(position)` from `begin` to `end`, in whole lines but for the first.
template <class Key, class KeyAt>
__device__ void write_stretch(Key* to, unsigned begin, unsigned end, KeyAt key_at) {
  constexpr unsigned rows = 8;
  const auto skew =
      static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(to + begin) / sizeof(Key));
  const unsigned size = end - begin;
  for (unsigned first = lane_index() - skew % warp_size;
       static_cast<int>(first) < static_cast<int>(size); first += rows * warp_size) {
    Key keys[rows];
#pragma unroll
    for (unsigned i = 0; i < rows; ++i) {
      keys[i] = first + i * warp_size < size ? key_at(begin + first + i * warp_size) : 0;
    }
#pragma unroll
    for (unsigned i = 0; i < rows; ++i) {
      if (first + i * warp_size < size) {
        to[begin + first + i * warp_size] = keys[i];
      }
    }
  }
}

/// Writes the output: each frequent key as often as it was counted, and the rare ones between.
template <class Key>
__global__ void __launch_bounds__(frequent_threads)
    merge_frequent_keys(const __grid_constant__ Job<Key, NoValue> job, const Repeat<Key>* repeats,
                        const Key* rare_keys, Route<Key>* route) {
  constexpr unsigned span = 2048;
  constexpr unsigned warps = frequent_threads / warp_size;
  follow_last_kernel();
  if (route->way != Way::frequent_keys) {
    return;
  }
  const auto count = static_cast<unsigned>(job.count);
  const unsigned frequent = route->frequent_keys;
  const Repeat<Key> past_last{0, count, count, count - route->rare_keys};
  // Spans go by ticket, since some multiprocessors write faster than others.
  for (unsigned first = (blockIdx.x * warps + warp_index()) * span; first < count;) {
    const unsigned drawn = lane_index() == 0 ? atomicAdd(&route->tickets[0], 1U) : 0;
    const unsigned last = min(count, first + span);
    unsigned next = count_leading(frequent, [&](unsigned i) { return repeats[i].end <= first; });
    for (unsigned at = first; at < last; ++next) {
      const Repeat<Key> repeat = next < frequent ? repeats[next] : past_last;
      const unsigned begin = min(max(repeat.begin, at), last);
      const unsigned end = min(repeat.end, last);
      write_stretch(job.output.keys, at, begin,
                    [&](unsigned i) { return rare_keys[i - repeat.earlier_repeated]; });
      write_stretch(job.output.keys, begin, end, [&](unsigned) { return repeat.key; });
      at = end;
    }
    first = (gridDim.x * warps + cu::shuffle(drawn, 0)) * span;
  }
}

}  // namespace peakline::detail::radix::large
