#pragma once

#include <algorithm>
#include <peakline/cuda/runtime.cuh>

#include "kernels/sort/cuda/count_digits.cuh"
#include "kernels/sort/cuda/large/shortcuts.cuh"
#include "kernels/sort/cuda/many_blocks.cuh"
#include "kernels/sort/cuda/one_block.cuh"
#include "kernels/sort/cuda/sort.cuh"
#include "runtime/cuda/launcher.hpp"
#include "runtime/cuda/scratch_layout.hpp"
#include "support/arithmetic.hpp"

namespace peakline::detail::radix {

// Chosen on an H100 by cold-cache time; other GPUs take the same shapes as far as their shared
// memory allows, unmeasured. A large tile fills a multiprocessor's registers, because the longer
// each digit's stretch of a tile is, the faster it is written: halving it costs 2^28 pairs 28%.
inline constexpr unsigned small_items = 8;
inline constexpr unsigned most_large_threads = 512;

// More threads than these would spill registers.
template <class Key, class Value>
inline constexpr unsigned small_thread_limit = item_bytes<Key, Value> > 8 ? 768 : 1024;

template <class Key>
inline constexpr unsigned most_threads_alone = sizeof(Key) == 4 ? 1024 : 512;

template <class Key, class Value>
inline constexpr unsigned large_items =
    item_bytes<Key, Value> == 12 ? 24 : 256 / item_bytes<Key, Value>;

/// The most threads, up to `wanted`, whose stage the GPU has room for; 0 if there are too few.
template <class TileStage>
unsigned threads_that_fit(const CudaTraits& gpu, unsigned wanted) {
  for (unsigned threads = wanted; threads >= digits; threads -= warp_size) {
    if (TileStage::bytes_for(threads) + most_static_bytes <= gpu.shared_bytes) {
      return threads;
    }
  }
  return 0;
}

template <class Key, class Value>
void launch_one_block(CudaStream& stream, const Job<Key, Value>& job, unsigned threads) {
  using TileStage = Stage<Key, Value, small_items>;
  const auto kernel = sort_in_one_block<Key, Value, small_items, most_threads_alone<Key>>;
  const CudaGrid grid{.threads = threads, .shared_bytes = TileStage::bytes_for(threads)};
  CudaLauncher("sort", stream.traits(), kernel).launch(stream.handle(), grid, job);
}

template <unsigned Items, unsigned MostThreads, class Key, class Value>
void launch_many_blocks(CudaStream& stream, const Job<Key, Value>& job, unsigned threads,
                        bool surveys) {
  using TileStage = Stage<Key, Value, Items>;
  const CudaTraits& gpu = stream.traits();
  ScratchLayout layout;
  large::Shortcuts<Key, Value> shortcuts(stream, job, surveys, layout);
  const auto progress = layout.add<Progress>(1);
  const std::size_t zeroed_bytes = layout.bytes();
  const auto keys = layout.add<Key>(job.count);
  const auto values = layout.add<Value>(has_values<Value> ? job.count : 0);
  const std::size_t bytes_with_index = shortcuts.bytes_with_index(layout);
  const auto entries =
      layout.add<Count>(divide_up(job.count, std::size_t{threads} * Items) * digits);
  const StreamMemory scratch = stream.scratch(std::max(layout.bytes(), bytes_with_index));
  const Arrays<Key, Value> spare{keys.in(scratch), values.in(scratch)};

  const CudaLauncher passes("sort", gpu, sort_in_many_blocks<Key, Value, Items, MostThreads>);
  const auto counting_blocks = static_cast<unsigned>(
      std::min<std::size_t>(divide_up(job.count, 4 * counting_threads), gpu.multiprocessors));
  const auto blocks = static_cast<unsigned>(
      std::min<std::size_t>(divide_up(job.count, RunWindow<Key, Value, Items>::own_size(threads)),
                            gpu.multiprocessors * (MostThreads / threads)));
  cu::check(cudaMemsetAsync(scratch.memory.get(), 0, zeroed_bytes, stream.handle()), "sort");
  const Workspace<Key, Value> workspace{.spare = spare,
                                        .progress = progress.in(scratch),
                                        .tile_size = threads * Items,
                                        .tile_entries = entries.in(scratch),
                                        .route = shortcuts.queue_before_digits(scratch, spare)};
  count_digits<<<counting_blocks, counting_threads, 0, stream.handle()>>>(job, workspace);
  passes.launch(
      stream.handle(),
      {.blocks = blocks, .threads = threads, .shared_bytes = TileStage::bytes_for(threads)}, job,
      workspace);
  shortcuts.queue_after_digits(scratch, spare);
}

template <class Key, class Value>
void sort(CudaStream& stream, const Job<Key, Value>& job, const Tuned& tuned, Surveying surveying) {
  constexpr unsigned items = large_items<Key, Value>;
  constexpr unsigned most_small_threads = small_thread_limit<Key, Value>;
  using SmallStage = Stage<Key, Value, small_items>;
  using LargeStage = Stage<Key, Value, items>;
  const CudaTraits& gpu = stream.traits();
  const CurrentDevice current(gpu.ordinal);
  const std::size_t small_threads = divide_up(job.count, small_items);
  // The fewest threads that take no more rounds of tiles than the most would.
  const auto threads_for = [&](unsigned items_a_thread, unsigned most) {
    const std::size_t needed = divide_up(job.count, items_a_thread * gpu.multiprocessors);
    return static_cast<unsigned>(round_up(divide_up(needed, divide_up(needed, most)), warp_size));
  };
  // With 64 keys a thread, two blocks on a multiprocessor are 4% faster than one.
  const unsigned large_threads = threads_that_fit<LargeStage>(
      gpu, items == 64 ? digits : std::max(digits, threads_for(items, most_large_threads)));
  const bool is_small = small_threads <= std::size_t{gpu.multiprocessors} * most_small_threads;
  const bool surveys = surveying == Surveying::always || large::is_worth_surveying(job);

  if (small_threads <= threads_that_fit<SmallStage>(gpu, most_threads_alone<Key>)) {
    launch_one_block(stream, job,
                     std::max(digits, static_cast<unsigned>(round_up(small_threads, warp_size))));
  } else if (large_threads == 0 || tuned.pick("items", is_small ? small_items : items,
                                              {small_items, items}) == small_items) {
    launch_many_blocks<small_items, most_small_threads>(
        stream, job,
        threads_that_fit<SmallStage>(
            gpu, std::max(2 * digits, threads_for(small_items, most_small_threads))),
        surveys);
  } else {
    const unsigned threads = tuned.pick("threads", large_threads, {256, 384, most_large_threads});
    launch_many_blocks<items, most_large_threads>(
        stream, job, threads_that_fit<LargeStage>(gpu, threads), surveys);
  }
  cu::check_launch("sort");
}

}  // namespace peakline::detail::radix
