#pragma once

// Sets each row's bar from a sample. A lot keeps only its best draw, which can only loosen the bar.

#include <peakline/cuda/vector.cuh>

#include "kernels/cuda/instructions.cuh"
#include "kernels/top_k/cuda/sample_plan.hpp"
#include "kernels/top_k/cuda/selector.cuh"

namespace peakline::detail::selection {

/// The block shares `count` draws, `stride` apart from `first` on. Each thread gets its best.
template <class Key>
__device__ Standing<Key> best_drawn(const Job<Key>& job, const Key* row, const SamplePlan& sample,
                                    unsigned first, unsigned stride, unsigned count) {
  using Vector = cu::Vector<Key>;
  const auto skipped =
      static_cast<unsigned>(-reinterpret_cast<std::uintptr_t>(row) % sizeof(Vector) / sizeof(Key));
  const unsigned vectors = (job.length - skipped) / Vector::size;
  Standing<Key> best = ~Standing<Key>{0};
  for_each_number(
      count,
      [&](unsigned draw) {
        const unsigned index =
            skipped + sample.vector_of(first + draw * stride, vectors) * Vector::size;
        const Vector loaded = Vector::load(row + index);
        Standing<Key> drawn = job.standing(loaded.items[0], index);
#pragma unroll
        for (unsigned i = 1; i < Vector::size; ++i) {
          const Standing<Key> next = job.standing(loaded.items[i], index + i);
          drawn = i < sample.span && next < drawn ? next : drawn;
        }
        return drawn;
      },
      [&](Standing<Key> drawn) { best = drawn < best ? drawn : best; });
  return best;
}

/// One warp a block and a lot. Neighbouring parts go to different lots, since the best elements of
/// a row that is in order are neighbours.
template <class Key>
__global__ void __launch_bounds__(cu::warp_size)
    draw_lots(const __grid_constant__ Job<Key> job, SamplePlan sample, Standing<Key>* lots) {
  follow_last_kernel();
  const Standing<Key> own =
      best_drawn(job, job.row(blockIdx.x / sample.lots), sample, blockIdx.x % sample.lots,
                 sample.lots, sample.draws() / sample.lots);
  const Standing<Key> best = cu::warp_reduce(
      own, [](Standing<Key> one, Standing<Key> other) { return one < other ? one : other; });
  if (threadIdx.x == 0) {
    lots[blockIdx.x] = best;
  }
}

/// One block a row, and one thread a lot.
template <class Key>
__global__ void __launch_bounds__(most_threads)
    set_bars(const __grid_constant__ Job<Key> job, Shortlists<Key> lists, SamplePlan sample,
             const Standing<Key>* spread_lots) {
  __shared__ Selector<Key> selector;
  follow_last_kernel();
  const Key* row = job.row(blockIdx.x);
  const Standing<Key> best = sample.is_spread ? spread_lots[blockIdx.x * sample.lots + threadIdx.x]
                                              : best_drawn(job, row, sample, 0, 1, sample.draws());
  const auto take = [&](Standing<Key> drawn, bool is_bar) {
    if (is_bar) {
      const auto index = static_cast<unsigned>(drawn);
      lists.bars[blockIdx.x] = {job.code.ties(row[index]), index};
      lists.sizes[blockIdx.x].elements = 0;
    }
  };
  selector.pick([&](const auto& visitor) { visitor(best); }, blockDim.x, job.length, sample.rank,
                take);
}

}  // namespace peakline::detail::selection
