#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/lu/cuda/panel_launcher.cuh"
#include "kernels/lu/cuda/product.cuh"
#include "kernels/lu/cuda/swap_and_solve.cuh"

namespace peakline::detail::lu_kernels {

/// Right-looking LU on two levels: a panel updates the rest of its group of columns, and a group
/// the rest of the matrix. A panel keeps few multiprocessors busy, so only the columns that come
/// next are updated at once, and the others beside the panels that follow.
template <class T>
class Factorisation {
 public:
  /// `whole` has all the columns.
  Factorisation(const Chain& chain, const Panel<T>& whole, const CudaLuShape& shape,
                const PanelLauncher<T>::Scratch& scratch)
      : chain_(chain),
        whole_(whole),
        panels_(chain, shape, whole.n, scratch),
        flat_bytes_(shape.flat_bytes),
        looks_ahead_(whole.batch * whole.n <= std::size_t{chain.gpu().multiprocessors} * 256) {}

  void run() {
    Columns last;
    for (Columns group = group_from(0); group.count != 0;) {
      factor_group(group, last);
      last = group;
      group = group_from(last.end());
      solve(last, after(last), looks_ahead_ ? Columns{} : before(last), Turn::after);
      subtract(last, looks_ahead_ ? group : after(last), Turn::after);
    }
    for (unsigned done = 0; looks_ahead_ && done < last.count; done += tallest_band) {
      solve(last.part(done, tallest_band), {}, before(last), Turn::after);
    }
  }

 private:
  [[nodiscard]] static Columns before(Columns columns) { return {0, columns.first}; }
  [[nodiscard]] Columns after(Columns columns) const {
    return {columns.end(), whole_.n - columns.end()};
  }

  /// One of `count` shares, in whole tiles.
  [[nodiscard]] static Columns share_of(Columns columns, unsigned index, unsigned count) {
    const auto width = static_cast<unsigned>(round_up(divide_up(columns.count, count), 64));
    return columns.part(index * width, width);
  }

  [[nodiscard]] Columns group_from(unsigned first) const {
    const std::size_t rows = whole_.n - first;
    if (looks_ahead_ && whole_.batch * rows * rows * sizeof(T) <= flat_bytes_) {
      return {first, whole_.n - first};
    }
    // Batches are 10 to 15% faster in the narrower groups.
    return {first, std::min(whole_.n - first, looks_ahead_ ? tallest_band : tallest_band / 2)};
  }

  void factor_group(Columns group, Columns last_group) {
    Columns last;
    const auto count = static_cast<unsigned>(divide_up(group.count, panel_columns));
    for (unsigned index = 0; index < count; ++index) {
      const Columns panel = group.part(index * panel_columns, panel_columns);
      const Columns right{panel.end(), group.end() - panel.end()};
      Panel<T> job = whole_;
      job.view = whole_.view.from(panel.first, panel.first);
      job.origin = panel.first;
      job.columns = panel.count;
      panels_.launch(job);
      if (looks_ahead_) {
        solve(last_group, {}, share_of(before(last_group), index, count), Turn::beside);
        subtract(last_group, share_of(after(group), index, count), Turn::beside);
        subtract(last, right, Turn::beside);
      }
      solve(panel, right, {group.first, panel.first - group.first}, Turn::after);
      subtract(panel, looks_ahead_ ? right.part(0, panel_columns) : right, Turn::after);
      last = panel;
    }
  }

  /// Gives `right` its rows of U, and `left` its swaps.
  void solve(Columns factored, Columns right, Columns left, Turn turn) const {
    launch_band<Triangle::unit_lower>(chain_,
                                      Band<T>{.target = whole_.view,
                                              .factors = whole_.view.to_read(),
                                              .pivots = whole_.pivots,
                                              .n = whole_.n,
                                              .origin = factored.first,
                                              .height = factored.count,
                                              .solved = right,
                                              .swapped = left},
                                      whole_.batch, turn);
  }

  void subtract(Columns factored, Columns right, Turn turn) const {
    const View<T>& view = whole_.view;
    launch_product(chain_,
                   Product<T>{.a = view.from(factored.end(), factored.first).to_read(),
                              .b = view.from(factored.first, right.first).to_read(),
                              .c = view.from(factored.end(), right.first),
                              .rows = whole_.n - factored.end(),
                              .columns = right.count,
                              .depth = factored.count},
                   whole_.batch, turn);
  }

  Chain chain_;
  Panel<T> whole_;
  PanelLauncher<T> panels_;
  std::size_t flat_bytes_;
  bool looks_ahead_;  ///< a large batch fills the GPU without
};

}  // namespace peakline::detail::lu_kernels
