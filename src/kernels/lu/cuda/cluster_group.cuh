#pragma once

// One cluster factors a whole group of columns. In a single launch it keeps its multiprocessors
// while a product fills the others.

#include "kernels/lu/cuda/cluster_panel.cuh"
#include "kernels/lu/cuda/low_band.cuh"

namespace peakline::detail::lu_kernels {

template <class T>
struct Group {
  Panel<T> whole;  ///< all the columns
  Columns columns;
  bool lags;  ///< it has yet to be updated by the panel before it
  unsigned blocks;

  /// The most panels that one panel updates.
  [[nodiscard]] constexpr unsigned updated_panels() const {
    return static_cast<unsigned>(divide_up(columns.count, panel_columns)) - (lags ? 0 : 1);
  }
};

/// A Square for each warp's rows follows it, and one for each updated panel's rows of U.
template <class T>
struct GroupShared {
  ClusterPanel<T>::Shared panel;
  LowBand<T> band;

  [[nodiscard]] static std::size_t bytes(const Group<T>& group, std::size_t threads) {
    return sizeof(GroupShared) + (threads / warp_size + group.updated_panels()) * sizeof(Square<T>);
  }

  [[nodiscard]] __device__ Square<T>* squares() { return reinterpret_cast<Square<T>*>(this + 1); }
  [[nodiscard]] __device__ Square<T>& own() { return squares()[warp_index()]; }
  [[nodiscard]] __device__ Square<T>* uppers() { return squares() + blockDim.x / warp_size; }
};

/// The cluster's blocks share the columns.
template <class T>
__device__ void swap_and_solve_in_cluster(const Band<T>& band, std::size_t matrix, unsigned blocks,
                                          LowBand<T>& worker) {
  constexpr unsigned unit = LowBand<T>::columns_a_warp;
  const BandParts parts(band.solved, band.swapped,
                        band.solved.count + band.swapped.count <= unit * blocks ? unit : 4 * unit);
  if (blockIdx.x % blocks < parts.count()) {
    worker.prepare(band, matrix);
    for (unsigned part = blockIdx.x % blocks; part < parts.count(); part += blocks) {
      worker.take(band, matrix, parts[part]);
    }
  }
}

/// A warp's rows of the matrix, a Square's worth of columns at a time.
template <class T>
struct WarpRows {
  T* first;
  std::size_t leading;
  unsigned count;
  bool is_aligned;

  __device__ void start(Columns columns, Square<T>& to) const {
    const T* from = first + columns.first * leading + lane_index();
#pragma unroll 8
    for (unsigned i = 0; i < panel_columns; ++i, from += leading) {
      start_copy<1>(&to.columns[i][lane_index()], from,
                    lane_index() < count && i < columns.count ? 1 : 0);
    }
  }

  [[nodiscard]] __device__ Tile<T> tile(Columns columns) const {
    return {first + columns.first * leading, leading, count, columns.count, is_aligned};
  }
};

/// Subtracts from the band's solved columns, and leaves their first panel in the warps' Squares.
/// Those hold the band's L until then.
template <class T>
__device__ void update_in_cluster(const Band<T>& band, std::size_t matrix, const WarpRows<T>& rows,
                                  GroupShared<T>& shared) {
  constexpr unsigned leading = Square<T>::leading;
  for (unsigned i = warp_index(); i < band.solved.count; i += blockDim.x / warp_size) {
    start_copy<1>(&shared.uppers()[i / panel_columns].columns[i % panel_columns][lane_index()],
                  band.target.at(matrix, band.origin + lane_index(), band.solved.first + i), 1);
  }
  end_slab();
  const auto panels = static_cast<unsigned>(divide_up(band.solved.count, panel_columns));
#pragma unroll 1
  for (unsigned panel = panels; panel-- > 0;) {
    const Tile<T> tile = rows.tile(band.solved.part(panel * panel_columns, panel_columns));
    WarpProduct<T, warp_size, panel_columns> sums{};
    sums.load(tile);
    if (panel == panels - 1) {
      await_slab<0>();
    }
#pragma unroll 1
    for (unsigned k = 0; k < panel_columns; k += 16) {  // in halves, as registers allow
      sums.template subtract<16>(shared.own().columns[k], leading,
                                 &shared.uppers()[panel].columns[0][k], leading);
    }
    if (panel > 0) {
      sums.store(tile);
    } else {
      __syncwarp();
      sums.store(shared.own().columns[0], leading);
    }
  }
  __syncwarp();
}

/// Out of line, or the product's need of registers would push a step's values out of theirs.
template <class T>
__device__ __noinline__ void factor_held_panel(Panel<T> panel, unsigned blocks, unsigned earlier) {
  auto& shared = *dynamic_shared<GroupShared<T>>();
  ClusterPanel<T>(shared.panel, shared.own(), blocks, earlier).factor(panel, blockIdx.x / blocks);
}

template <class T>
__global__ void __launch_bounds__(ClusterTeam<T>::most_threads)
    factor_in_cluster(const __grid_constant__ Group<T> group) {
#if __CUDA_ARCH__ >= 900
  const Panel<T>& whole = group.whole;
  const Columns all = group.columns;
  auto& shared = *dynamic_shared<GroupShared<T>>();
  const std::size_t matrix = blockIdx.x / group.blocks;
  shared.panel.reset();
  arrive_in_cluster();
  await_cluster();
  begin_turn();

  // The last round has no panel, and only makes the swaps of the one before.
  for (unsigned done = 0;
       done < all.count || (done > panel_columns && done - all.count < panel_columns);
       done += panel_columns) {
    const Columns columns = all.part(done, panel_columns);
    const unsigned first_row =
        all.first + done + blockIdx.x % group.blocks * blockDim.x + warp_index() * warp_size;
    const WarpRows<T> rows{whole.view.at(matrix, first_row, 0), whole.view.leading,
                           whole.n - min(whole.n, first_row), whole.view.is_aligned()};
    if (done > 0) {
      arrive_in_cluster();
      await_cluster();
    }
    if (done > 0 || group.lags) {
      const unsigned origin = all.first + done - panel_columns;
      const Columns last{origin, columns.first - origin};
      const Band<T> band =
          whole.band(last, all.part(done, all.count), all.part(0, done - min(done, panel_columns)));
      swap_and_solve_in_cluster(band, matrix, group.blocks, shared.band);
      if (columns.count == 0) {
        break;
      }
      arrive_in_cluster();
      rows.start(last, shared.own());
      await_cluster();
      update_in_cluster(band, matrix, rows, shared);
    } else {
      rows.start(columns, shared.own());
      end_slab();
      await_slab<0>();
    }
    factor_held_panel(whole.of_columns(columns.first, columns.count), group.blocks,
                      done / panel_columns);
  }
#endif
}

}  // namespace peakline::detail::lu_kernels
