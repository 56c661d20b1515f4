#pragma once

#include <peakline/cuda/operators.cuh>

#include "kernels/cuda/one_cluster.cuh"

namespace peakline::detail::one_cluster {

template <class T>
__global__ void __launch_bounds__(most_threads, 1)
    scan_tiles(const T* input, unsigned count, T* output, bool inclusive) {
  using Sums = cu::Vector<T, rows>;
  constexpr Sum<T> add;
  __shared__ Totals<T> totals;
  auto tile = Tile<T>::load(input, reach<T>(count), own_tile(), T{0});
  totals.begin();
  Sums sums;
  Sums zeros;
#pragma unroll
  for (unsigned row = 0; row < rows; ++row) {
    sums.items[row] = tile.rows[row].reduce(add);
    zeros.items[row] = 0;
  }
  totals.send_onwards(cu::warp_reduce(sums.reduce(add), add));

  // The rows are scanned side by side, while the totals are on the way.
  const auto add_each = [](const Sums& first, Sums second) {
#pragma unroll
    for (unsigned row = 0; row < rows; ++row) {
      second.items[row] += first.items[row];
    }
    return second;
  };
  const cu::Scanned<Sums> lanes = cu::warp_scan(sums, add_each, zeros);
  T earlier = totals.combine(own_tile(), add, T{0});
#pragma unroll
  for (unsigned row = 0; row < rows; ++row) {
    T running = lanes.exclusive.items[row];
#pragma unroll
    for (T& item : tile.rows[row].items) {
      const T before = running;
      running += item;
      item = earlier + (inclusive ? running : before);
    }
    earlier += lanes.total.items[row];
  }
  tile.store(output, reach<T>(count), own_tile());
}

}  // namespace peakline::detail::one_cluster
