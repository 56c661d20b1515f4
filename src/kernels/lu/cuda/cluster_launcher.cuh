#pragma once

#include <algorithm>
#include <optional>

#include "kernels/lu/cuda/cluster_group.cuh"

namespace peakline::detail::lu_kernels {

template <class T>
struct ClusterLaunch {
  Group<T> group;
  CudaGrid grid;

  void operator()(const Chain& chain) const { chain.launch(factor_in_cluster<T>, grid, group); }
};

/// Gives the columns to a cluster for each matrix, if one can hold them.
template <class T>
[[nodiscard]] std::optional<ClusterLaunch<T>> plan_cluster(const Chain& chain,
                                                           const Panel<T>& whole, Columns columns,
                                                           bool lags) {
  using Team = ClusterTeam<T>;
  const auto launcher = chain.launcher(factor_in_cluster<T>);
  const unsigned rows = whole.n - columns.first;
  const std::size_t fewest = std::max<std::size_t>(divide_up(rows, Team::most_threads), 2);
  // Small blocks take a step sooner, while the GPU has a multiprocessor for each.
  const std::size_t spread =
      std::min(divide_up(rows, Team::fewest_threads), chain.gpu().multiprocessors / whole.batch);
  for (std::size_t blocks = std::min<std::size_t>(std::max(spread, fewest), most_cluster_blocks);
       launcher.has_sm_90_code() && blocks >= fewest; blocks /= 2) {
    const Group<T> group{whole, columns, lags, static_cast<unsigned>(blocks)};
    const std::size_t threads =
        std::max<std::size_t>(round_up(divide_up(rows, blocks), warp_size), Team::fewest_threads);
    CudaGrid grid{.blocks = whole.batch * blocks,
                  .threads = threads,
                  .shared_bytes = GroupShared<T>::bytes(group, threads),
                  .cluster_blocks = blocks};
    // Other kernels' blocks would slow its steps, so it leaves them no room.
    if (grid.blocks <= chain.gpu().multiprocessors / 4) {
      grid.shared_bytes = std::max(grid.shared_bytes, launcher.most_shared_bytes());
    }
    if (launcher.fits(grid)) {
      return ClusterLaunch<T>{group, grid};
    }
  }
  return std::nullopt;
}

}  // namespace peakline::detail::lu_kernels
