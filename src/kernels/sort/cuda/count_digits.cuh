#pragma once

#include <peakline/cuda/vector.cuh>

#include "kernels/sort/cuda/job.cuh"

namespace peakline::detail::radix {

inline constexpr unsigned counting_threads = 1024;

/// A block's counts. Bank `b` counts place `b % places`, and at each step the lanes of a warp take
/// different banks, so no key costs a conflict.
template <class Key>
class DigitBins {
 public:
  __device__ void clear() {
    for (unsigned bin = threadIdx.x; bin < digits * warp_size; bin += counting_threads) {
      bins_[bin] = 0;
    }
  }

  __device__ void add(Key code) {
#pragma unroll
    for (unsigned step = 0; step < places; ++step) {
      const unsigned bank = lane_index() ^ step;
      atomicAdd(&bins_[digit_at(code, bank % places) * warp_size + bank], 1U);
    }
  }

  __device__ void add_to(Progress& progress) const {
    for (unsigned entry = threadIdx.x; entry < digits * places; entry += counting_threads) {
      const unsigned place = entry % places;
      const unsigned digit = entry / places;
      unsigned sum = 0;
#pragma unroll
      for (unsigned bank = 0; bank < warp_size; bank += places) {
        sum += bins_[digit * warp_size + (bank + entry) % warp_size];
      }
      if (sum != 0) {
        atomicAdd(&progress.digit_counts[place][digit], Count{sum});
      }
    }
  }

 private:
  static constexpr unsigned places = sizeof(Key);

  unsigned bins_[digits * warp_size];
};

/// Counts the digits of every place in one read, and clears the tiles' entries.
template <class Key, class Value>
__global__ void __launch_bounds__(counting_threads)
    // NOLINTNEXTLINE(readability-function-cognitive-complexity): its lambdas count as nesting
    count_digits(const __grid_constant__ Job<Key, Value> job, Workspace<Key, Value> workspace) {
  constexpr unsigned width = cu::Vector<Key>::size;
  constexpr unsigned loads = 4;
  __shared__ DigitBins<Key> bins;
  const std::size_t thread = std::size_t{blockIdx.x} * counting_threads + threadIdx.x;
  const std::size_t threads = std::size_t{gridDim.x} * counting_threads;

  const Share<Key, Value> share = workspace.share_of(job);
  if (share.count == 0) {
    return;
  }
  bins.clear();
  const std::size_t entries = std::size_t{workspace.tiles_for(share.count)} * digits;
  for (std::size_t entry = thread; entry < entries; entry += threads) {
    workspace.tile_entries[entry] = 0;
  }
  __syncthreads();

  const std::size_t past_alignment =
      reinterpret_cast<std::uintptr_t>(share.input.keys) / sizeof(Key) % width;
  const std::size_t head = min(share.count, (width - past_alignment) % width);
  const std::size_t vectors = (share.count - head) / width;
  const Key* aligned = share.input.keys + head;
  bool has_stand_ins = false;
  job.with_order(true, [&](auto order) {
    const auto add = [&](Key key) {
      bins.add(order(key));
      has_stand_ins |= job.stand_in(key) != key;
    };
    for (std::size_t first = thread; first < vectors; first += loads * threads) {
      cu::Vector<Key> loaded[loads];
#pragma unroll
      for (unsigned i = 0; i < loads; ++i) {
        if (first + i * threads < vectors) {
          loaded[i] = cu::Vector<Key>::template load<cu::Caching::normal>(
              aligned + (first + i * threads) * width);
        }
      }
#pragma unroll
      for (unsigned i = 0; i < loads; ++i) {
        if (first + i * threads < vectors) {
          for (const Key key : loaded[i].items) {
            add(key);
          }
        }
      }
    }
    if (thread < share.count - vectors * width) {
      add(share.input.keys[thread < head ? thread : thread + vectors * width]);
    }
  });
  if (__syncthreads_or(has_stand_ins) != 0 && threadIdx.x == 0) {
    workspace.progress->has_stand_ins = 1;
  }
  bins.add_to(*workspace.progress);
}

}  // namespace peakline::detail::radix
