#pragma once

#include "kernels/cuda/one_cluster.cuh"

namespace peakline::detail::one_cluster {

/// Combines the results of `transform(element)`, and writes that transformed again. `transform` is
/// its own inverse.
template <class T, class Transform, class Op>
__global__ void __launch_bounds__(most_threads, 1)
    reduce_tiles(const T* input, unsigned count, T* output, Transform transform, Op op,
                 T identity) {
  __shared__ Totals<T> totals;
  const auto tile = Tile<T>::template load<cu::Caching::streaming>(input, reach<T>(count),
                                                                   own_tile(), transform(identity));
  totals.begin();
  T total = identity;
#pragma unroll
  for (auto row : tile.rows) {
#pragma unroll
    for (T& item : row.items) {
      item = transform(item);
    }
    total = op(total, row.reduce(op));
  }
  total = cu::warp_reduce(total, op);
  if (cu::lane_index() == 0) {
    totals.send(0, total);
  }
  if (own_tile() == 0) {
    total = totals.combine(gridDim.x * block_warps(), op, identity);
    if (cu::lane_index() == 0) {
      *output = transform(total);
    }
  }
}

}  // namespace peakline::detail::one_cluster
