#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/lu/cuda/panel_launcher.cuh"
#include "kernels/lu/cuda/product.cuh"
#include "kernels/lu/cuda/side_stream.cuh"
#include "kernels/lu/cuda/swap_and_solve.cuh"

namespace peakline::detail::lu_kernels {

/// Right-looking LU on two levels: a panel updates the rest of its group of columns, and a group
/// the rest of the matrix. A panel keeps few multiprocessors busy, so on each level only the
/// columns that come next are updated at once, and the others while those are factored.
template <class T>
class Factorisation {
 public:
  /// `whole` has all the columns.
  Factorisation(CudaStream& stream, const Panel<T>& whole, const CudaLuShape& shape)
      : chain_(stream.handle(), stream.traits()),
        whole_(whole),
        panels_(stream, shape, whole.n),
        flat_bytes_(shape.flat_bytes),
        looks_ahead_(whole.batch * whole.n <= std::size_t{chain_.gpu().multiprocessors} * 256) {}

  void run() {
    if (looks_ahead_ && group_from(0).count < whole_.n) {
      run_on_two_streams();
      return;
    }
    for (Columns group = group_from(0); group.count != 0; group = group_from(group.end())) {
      factor_group(chain_, group);
      update(chain_, group, after(group), before(group));
    }
  }

 private:
  void run_on_two_streams() {
    const SideStream side(chain_.stream());
    const Chain ahead = chain_.on(side.handle());
    side.follow_main();
    for (Columns group = group_from(0); group.count != 0;) {
      const Columns next = group_from(group.end());
      factor_group(ahead, group);
      side.hand_over_to_main();
      if (next.count != 0) {
        side.follow_main();
        update(ahead, group, next, {});
      }
      update(chain_, group, after(next), before(group));
      group = next;
    }
  }

  [[nodiscard]] static Columns before(Columns columns) { return {0, columns.first}; }
  [[nodiscard]] Columns after(Columns columns) const {
    return {columns.end(), whole_.n - columns.end()};
  }

  [[nodiscard]] Columns group_from(unsigned first) const {
    const std::size_t rows = whole_.n - first;
    if (looks_ahead_ && whole_.batch * rows * rows * sizeof(T) <= flat_bytes_) {
      return {first, whole_.n - first};
    }
    // Batches are 10 to 15% faster in the narrower groups.
    return {first, std::min(whole_.n - first, looks_ahead_ ? tallest_band : tallest_band / 2)};
  }

  void factor_group(const Chain& chain, Columns group) {
    Columns last;
    for (unsigned done = 0; done < group.count; done += panel_columns) {
      const Columns panel = group.part(done, panel_columns);
      const Columns right{panel.end(), group.end() - panel.end()};
      panels_.launch(chain, whole_.of_columns(panel.first, panel.count));
      if (looks_ahead_) {
        subtract(chain, last, right, Turn::beside);
      }
      solve(chain, panel, right, group.part(0, done));
      subtract(chain, panel, looks_ahead_ ? right.part(0, panel_columns) : right);
      last = panel;
    }
  }

  /// A group that is wider than a band is the last, with no columns on its right.
  void update(const Chain& chain, Columns group, Columns right, Columns left) const {
    for (unsigned done = 0; done < group.count; done += tallest_band) {
      solve(chain, group.part(done, tallest_band), right, left);
    }
    subtract(chain, group, right);
  }

  /// Gives `right` its rows of U, and `left` its swaps.
  void solve(const Chain& chain, Columns factored, Columns right, Columns left) const {
    launch_band<Triangle::unit_lower>(chain,
                                      Band<T>{.target = whole_.view,
                                              .factors = whole_.view.to_read(),
                                              .pivots = whole_.pivots,
                                              .n = whole_.n,
                                              .origin = factored.first,
                                              .height = factored.count,
                                              .solved = right,
                                              .swapped = left},
                                      whole_.batch);
  }

  void subtract(const Chain& chain, Columns factored, Columns right,
                Turn turn = Turn::after) const {
    const View<T>& view = whole_.view;
    launch_product(chain,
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
