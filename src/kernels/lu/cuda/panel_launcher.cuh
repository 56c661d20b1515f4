#pragma once

#include <algorithm>
#include <functional>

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
  using Scratch = std::function<StreamMemory(std::size_t bytes)>;

  /// Takes what it may need now, so that running out of memory changes nothing.
  PanelLauncher(const Chain& chain, const CudaLuShape& shape, unsigned n, const Scratch& scratch)
      : chain_(chain), shape_(shape) {
    if (n > shape.block_rows) {
      cluster_blocks_ = largest_cluster();
    }
    shape_.cluster_rows = std::min(shape.cluster_rows, cluster_blocks_ * most_threads);
    shape_.grid_rows = std::min(shape.grid_rows, chain.gpu().multiprocessors * most_threads);
    if (n > std::max(shape_.block_rows, shape_.cluster_rows)) {
      const std::size_t bytes = chain.gpu().multiprocessors * Whole::words_a_block * sizeof(Word);
      mail_ = scratch(bytes);
      cu::check(cudaMemsetAsync(mail_.memory.get(), 0, bytes, chain.stream()), "lu");
    }
  }

  void launch(cudaStream_t stream, const Panel<T>& panel) {
    chain_ = chain_.on(stream);
    const unsigned rows = panel.rows();
    if (rows <= 8) {
      launch_lanes<8>(panel);
    } else if (rows <= 16) {
      launch_lanes<16>(panel);
    } else if (rows <= warp_size) {
      launch_lanes<warp_size>(panel);
    } else if (rows <= shape_.block_rows) {
      chain_.launch(factor_panel<Block>, grid_for(panel, 1), panel, Block{});
    } else if (rows <= shape_.cluster_rows) {
      const unsigned blocks = blocks_for(panel, cluster_blocks_, 128);
      Grid grid = grid_for(panel, blocks);
      grid.cluster_blocks = blocks;
      chain_.launch(factor_panel<Cluster>, grid, panel, Cluster(blocks));
    } else if (rows <= shape_.grid_rows) {
      launch_grids(panel);
    } else {
      chain_.launch(factor_tall_panel<T>, {.blocks = panel.batch, .threads = tall_panel_threads},
                    panel);
    }
  }

 private:
  using Block = BlockTeam<T, panel_columns>;
  using Cluster = ClusterTeam<T, panel_columns>;
  using Whole = GridTeam<T, panel_columns>;
  using Word = Whole::Word;
  static constexpr unsigned most_threads = Block::most_threads;

  [[nodiscard]] unsigned largest_cluster() const {
    for (unsigned blocks = most_cluster_blocks; blocks > 1; blocks /= 2) {
      if (chain_.fits_cluster(
              factor_panel<Cluster>,
              {.blocks = blocks, .threads = most_threads, .cluster_blocks = blocks})) {
        return blocks;
      }
    }
    return 0;
  }

  /// Small blocks take a step sooner, while the GPU has a multiprocessor for each.
  [[nodiscard]] unsigned blocks_for(const Panel<T>& panel, unsigned most, unsigned threads) const {
    const std::size_t spread =
        std::min(divide_up(panel.rows(), threads), chain_.gpu().multiprocessors / panel.batch);
    return static_cast<unsigned>(std::clamp<std::size_t>(
        std::max(spread, divide_up(panel.rows(), most_threads)), std::min(2U, most), most));
  }

  [[nodiscard]] static Grid grid_for(const Panel<T>& panel, unsigned blocks) {
    return {.blocks = panel.batch * blocks,
            .threads = round_up(divide_up(panel.rows(), blocks), warp_size)};
  }

  template <unsigned Width>
  void launch_lanes(const Panel<T>& panel) const {
    using Team = LaneTeam<T, Width>;
    chain_.launch(
        factor_panel<Team>,
        {.blocks = divide_up(panel.batch, Team::matrices_a_block), .threads = Team::most_threads},
        panel, Team{});
  }

  void launch_grids(const Panel<T>& all) {
    const unsigned blocks = blocks_for(all, chain_.gpu().multiprocessors, 256);
    const std::size_t at_once = chain_.gpu().multiprocessors / blocks;
    for (std::size_t first = 0; first < all.batch; first += at_once) {
      const Panel<T> panel = all.of_matrices(first, std::min(at_once, all.batch - first));
      Grid grid = grid_for(panel, blocks);
      grid.runs_at_once = true;
      chain_.launch(factor_panel<Whole>, grid, panel,
                    Whole(blocks, static_cast<Word*>(mail_.memory.get()), grid_steps_));
      grid_steps_ += panel.columns;
    }
  }

  Chain chain_;
  CudaLuShape shape_;
  unsigned cluster_blocks_ = 0;
  StreamMemory mail_;
  unsigned grid_steps_ = 0;
};

}  // namespace peakline::detail::lu_kernels
