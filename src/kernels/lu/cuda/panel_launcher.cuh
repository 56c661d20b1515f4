#pragma once

#include <algorithm>

#include "kernels/lu/cuda.hpp"
#include "kernels/lu/cuda/grid_team.cuh"
#include "kernels/lu/cuda/panel.cuh"
#include "kernels/lu/cuda/tall_panel.cuh"

namespace peakline::detail::lu_kernels {

/// Gives each panel that no cluster takes to the smallest team that can hold it.
template <class T>
class PanelLauncher {
 public:
  PanelLauncher(const CudaTraits& gpu, const CudaLuShape& shape)
      : block_rows_(shape.block_rows),
        grid_rows_(std::min(shape.grid_rows, gpu.multiprocessors * most_threads)),
        multiprocessors_(gpu.multiprocessors) {}

  /// The words that `use_mail` must be given, as zeros.
  [[nodiscard]] std::size_t mail_words(unsigned n) const {
    return n > block_rows_ ? std::size_t{multiprocessors_} * Whole::words_a_block : 0;
  }

  void use_mail(unsigned long long* mail) { mail_ = mail; }

  void launch(const Chain& chain, const Panel<T>& panel) {
    const unsigned rows = panel.rows();
    if (rows <= 8) {
      launch_lanes<8>(chain, panel);
    } else if (rows <= 16) {
      launch_lanes<16>(chain, panel);
    } else if (rows <= warp_size) {
      launch_lanes<warp_size>(chain, panel);
    } else if (rows <= block_rows_) {
      chain.launch(factor_panel<Block>, grid_for(panel, 1), panel, Block{});
    } else if (rows <= grid_rows_) {
      launch_grids(chain, panel);
    } else {
      chain.launch(factor_tall_panel<T>, {.blocks = panel.batch, .threads = tall_panel_threads},
                   panel);
    }
  }

 private:
  using Block = BlockTeam<T, panel_columns>;
  using Whole = GridTeam<T, panel_columns>;
  static constexpr unsigned most_threads = Block::most_threads;

  /// Small blocks take a step sooner, while the GPU has a multiprocessor for each.
  [[nodiscard]] unsigned blocks_for(const Panel<T>& panel) const {
    const std::size_t spread =
        std::min(divide_up(panel.rows(), most_threads / 2), multiprocessors_ / panel.batch);
    return static_cast<unsigned>(
        std::clamp<std::size_t>(std::max(spread, divide_up(panel.rows(), most_threads)),
                                std::min(2U, multiprocessors_), multiprocessors_));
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
    const unsigned blocks = blocks_for(all);
    const std::size_t at_once = multiprocessors_ / blocks;
    for (std::size_t first = 0; first < all.batch; first += at_once) {
      const Panel<T> panel = all.of_matrices(first, std::min(at_once, all.batch - first));
      CudaGrid grid = grid_for(panel, blocks);
      grid.start = GridStart::together;
      chain.launch(factor_panel<Whole>, grid, panel, Whole(blocks, mail_, grid_steps_));
      grid_steps_ += panel.columns;
    }
  }

  unsigned block_rows_;
  unsigned grid_rows_;
  unsigned multiprocessors_;
  unsigned long long* mail_ = nullptr;
  unsigned grid_steps_ = 0;
};

}  // namespace peakline::detail::lu_kernels
