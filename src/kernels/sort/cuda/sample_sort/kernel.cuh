#pragma once

#include "kernels/sort/cuda/sample_sort/all_equal.cuh"
#include "kernels/sort/cuda/sample_sort/even_round.cuh"
#include "kernels/sort/cuda/sample_sort/splitter_round.cuh"

namespace peakline::detail::sample_sort {

/// Sorts keys by one partition, in a launch whose blocks all run at once.
///
/// All blocks draw the same sample, and by it cut the codes into buckets. Each puts its tile of the
/// input in order of bucket and sends it, then fetches its bucket and sorts it. Since a bucket has
/// heard from every tile, all of the input has been read, and the output may replace it.
template <class Shape>
__global__ void __launch_bounds__(Shape::threads, 1)
    sort_by_sample(const __grid_constant__ Job<typename Shape::Key> job,
                   const __grid_constant__ Exchange<Shape> exchange) {
  // NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): CUDA's only spelling
  extern __shared__ uint4 dynamic_shared[];
  auto& block = *reinterpret_cast<Block<Shape>*>(dynamic_shared);
  const unsigned launch = exchange.board.current_launch();
  const Outcome outcome = EvenRound<Shape>(job, exchange, block, launch).sort();
  if (outcome == Outcome::refused ||
      (outcome == Outcome::probes_are_equal && !copy_if_all_equal(job, exchange, launch))) {
    SplitterRound<Shape>(job, exchange, block, launch).sort();
  }
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    exchange.board.end_launch(launch);
  }
}

}  // namespace peakline::detail::sample_sort
