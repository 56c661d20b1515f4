#pragma once

#include <algorithm>

#include "kernels/lu/cuda.hpp"
#include "kernels/lu/cuda/cluster_team.cuh"
#include "kernels/lu/cuda/grid_team.cuh"
#include "kernels/lu/cuda/panel.cuh"
#include "kernels/lu/cuda/tall_panel.cuh"

namespace peakline::detail::lu_kernels {

inline constexpr unsigned panel_columns = 32;

/// Gives each panel of a factorisation to the smallest team that can hold it.
template <class T>
class PanelLauncher {
 public:
  /// Takes what it may need now, so that running out of memory changes nothing.
  PanelLauncher(CudaStream& stream, const CudaLuShape& shape, unsigned n) : shape_(shape) {
    const Chain chain(stream.handle(), stream.traits());
    if (n > shape.block_rows) {
      cluster_blocks_ = largest_cluster(chain);
    }
    shape_.cluster_rows = std::min(shape.cluster_rows, cluster_blocks_ * most_threads);
    shape_.grid_rows = std::min(shape.grid_rows, chain.gpu().multiprocessors * most_threads);
    if (n > std::max(shape_.block_rows, shape_.cluster_rows)) {
      const std::size_t bytes = chain.gpu().multiprocessors * Whole::words_a_block * sizeof(Word);
      mail_ = stream.scratch(bytes);
      cu::check(cudaMemsetAsync(mail_.memory.get(), 0, bytes, chain.stream()), "lu");
    }
  }

  void launch(const Chain& chain, const Panel<T>& panel) {
    const unsigned rows = panel.rows();
    if (rows <= 8) {
      launch_lanes<8>(chain, panel);
    } else if (rows <= 16) {
      launch_lanes<16>(chain, panel);
    } else if (rows <= warp_size) {
      launch_lanes<warp_size>(chain, panel);
    } else if (rows <= shape_.block_rows) {
      chain.launch(factor_panel<Block>, grid_for(panel, 1), panel, Block{});
    } else if (rows <= shape_.cluster_rows) {
      const unsigned blocks = blocks_for(chain, panel, cluster_blocks_, 128);
      CudaGrid grid = grid_for(panel, blocks);
      grid.cluster_blocks = blocks;
      chain.launch(factor_panel<Cluster>, grid, panel, Cluster(blocks));
    } else if (rows <= shape_.grid_rows) {
      launch_grids(chain, panel);
    } else {
      chain.launch(factor_tall_panel<T>, {.blocks = panel.batch, .threads = tall_panel_threads},
                   panel);
    }
  }

 private:
  using Block = BlockTeam<T, panel_columns>;
  using Cluster = ClusterTeam<T, panel_columns>;
  using Whole = GridTeam<T, panel_columns>;
  using Word = Whole::Word;
  static constexpr unsigned most_threads = Block::most_threads;

  [[nodiscard]] static unsigned largest_cluster(const Chain& chain) {
    for (unsigned blocks = most_cluster_blocks; blocks > 1; blocks /= 2) {
      if (chain.launcher(factor_panel<Cluster>)
              .fits({.blocks = blocks, .threads = most_threads, .cluster_blocks = blocks})) {
        return blocks;
      }
    }
    return 0;
  }

  /// Small blocks take a step sooner, while the GPU has a multiprocessor for each.
  [[nodiscard]] static unsigned blocks_for(const Chain& chain, const Panel<T>& panel, unsigned most,
                                           unsigned threads) {
    const std::size_t spread =
        std::min(divide_up(panel.rows(), threads), chain.gpu().multiprocessors / panel.batch);
    return static_cast<unsigned>(std::clamp<std::size_t>(
        std::max(spread, divide_up(panel.rows(), most_threads)), std::min(2U, most), most));
  }

  [[nodiscard]] static CudaGrid grid_for(const Panel<T>& panel, unsigned blocks) {
    return {.blocks = panel.batch * blocks,
            .threads = round_up(divide_up(panel.rows(), blocks), warp_size)};
  }

  template <unsigned Width>
  static void launch_lanes(const Chain& chain, const Panel<T>& panel) {
    using Team = LaneTeam<T, Width>;
    chain.launch(
        factor_panel<Team>,
        {.blocks = divide_up(panel.batch, Team::matrices_a_block), .threads = Team::most_threads},
        panel, Team{});
  }

  void launch_grids(const Chain& chain, const Panel<T>& all) {
    const unsigned blocks = blocks_for(chain, all, chain.gpu().multiprocessors, 256);
    const std::size_t at_once = chain.gpu().multiprocessors / blocks;
    for (std::size_t first = 0; first < all.batch; first += at_once) {
      const Panel<T> panel = all.of_matrices(first, std::min(at_once, all.batch - first));
      CudaGrid grid = grid_for(panel, blocks);
      grid.start = GridStart::together;
      chain.launch(factor_panel<Whole>, grid, panel,
                   Whole(blocks, static_cast<Word*>(mail_.memory.get()), grid_steps_));
      grid_steps_ += panel.columns;
    }
  }

  CudaLuShape shape_;
  unsigned cluster_blocks_ = 0;
  StreamMemory mail_;
  unsigned grid_steps_ = 0;
};

}  // namespace peakline::detail::lu_kernels
