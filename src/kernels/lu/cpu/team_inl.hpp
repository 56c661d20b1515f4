// One large matrix on all threads, with look-ahead: while the others apply a panel to the rest of
// the matrix, one thread applies it to the next panel's columns and factors those.

#if defined(PEAKLINE_KERNELS_LU_CPU_TEAM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEAKLINE_KERNELS_LU_CPU_TEAM_INL
#undef PEAKLINE_KERNELS_LU_CPU_TEAM_INL
#else
#define PEAKLINE_KERNELS_LU_CPU_TEAM_INL
#endif

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <vector>

#include "kernels/lu/cpu/panel_inl.hpp"
#include "runtime/cpu/stream.hpp"
#include "runtime/cpu/threads.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {

template <class T>
class TeamFactoring {
 public:
  TeamFactoring(CpuStream& stream, const Factoring<T>& job)
      : job_(job),
        threads_(std::min<std::size_t>(cpu::thread_count(), divide_up(job.n, 64))),
        depth_(deepest_panel()),
        slivers_(stream.scratch<T>(slivers_size() + packed_triangle_size(depth_) +
                                   threads_ * strips_size() + Packs<T>::size(left_share(depth_)))),
        triangle_(slivers_ + slivers_size()),
        strips_(triangle_ + packed_triangle_size(depth_)),
        panel_packs_(strips_ + threads_ * strips_size(), left_share(depth_)) {}

  void run() const {
    std::vector<Stretch> panels{{0, std::min(lu_tuning::first_panel, depth_)}};
    factor_columns(job_, panels.back(), panel_packs_);
    while (panels.back().last < job_.n) {
      const Stretch panel = panels.back();
      panels.push_back(panel_after(panel));
      pack(panel);
      apply_and_look_ahead(panel, panels.back());
    }
    // Made last, all of a column's later swaps find it in the cache.
    for_each_in_turn(panels.size(), [&](std::size_t index) {
      swap_rows(job_, {panels[index].last, job_.n}, panels[index]);
    });
  }

 private:
  [[nodiscard]] std::size_t slivers_size() const {
    return round_up(job_.n, lu_tuning::block_rows) * depth_;
  }

  [[nodiscard]] std::size_t strips_size() const { return lu_tuning::block_columns * depth_; }

  [[nodiscard]] std::size_t deepest_panel() const {
    using namespace lu_tuning;
    const std::size_t order = std::max(job_.n, large_order);
    const std::size_t per_step = job_.n + threads_ * block_columns + 2 * deepest_product;
    const std::size_t affordable = order * order / 10 / per_step / panel_unit * panel_unit;
    return std::clamp(std::min(affordable, hidden_panel(job_.n)), panel_unit, deepest_product);
  }

  /// The widest panel that one thread finishes while the others update `columns`.
  [[nodiscard]] std::size_t hidden_panel(std::size_t columns) const {
    return round_up(divide_up(columns, 3 * threads_), lu_tuning::panel_unit);
  }

  [[nodiscard]] Stretch panel_after(Stretch panel) const {
    const std::size_t rest = job_.n - panel.last;
    const std::size_t width = std::max(hidden_panel(rest), lu_tuning::first_panel);
    return {panel.last, panel.last + std::min({width, depth_, rest})};
  }

  void pack(Stretch panel) const {
    constexpr std::size_t task_rows = 2 * lu_tuning::block_rows;
    const std::size_t rows = job_.n - panel.last;
    for_each_in_turn(1 + divide_up(rows, task_rows), [&](std::size_t task) {
      if (task == 0) {
        pack_triangle(job_, panel, triangle_);
        return;
      }
      const std::size_t row = (task - 1) * task_rows;
      pack_slivers(job_.a.from(panel.last + row, panel.first).as_const(),
                   std::min(task_rows, rows - row), panel.size(), slivers_ + row * panel.size());
    });
  }

  void apply(Stretch panel, Stretch columns, T* strips) const {
    for (std::size_t j = columns.first; j < columns.last; j += lu_tuning::block_columns) {
      const Stretch block{j, std::min(j + lu_tuning::block_columns, columns.last)};
      solve_upper<T>(job_, panel, block, triangle_, strips);
      subtract_packed<T>(job_.a.from(panel.last, j),
                         {job_.n - panel.last, block.size(), panel.size()}, slivers_, strips);
    }
  }

  /// Shares shrink towards the end, so that the threads finish together.
  [[nodiscard]] Stretch claim(std::atomic<std::size_t>& unclaimed) const {
    Stretch share{unclaimed, 0};
    do {
      const std::size_t rest = job_.n - share.first;
      const std::size_t fair = round_up(divide_up(rest, threads_ + 1), tile_rows<T>);
      share.last = share.first + std::min({fair, lu_tuning::block_columns, rest});
    } while (!unclaimed.compare_exchange_weak(share.first, share.last));
    return share;
  }

  void apply_and_look_ahead(Stretch panel, Stretch next) const {
    std::atomic<std::size_t> unclaimed = next.last;
    run_team(threads_, [&](std::size_t thread, std::size_t /*threads*/) {
      T* const strips = strips_ + thread * strips_size();
      if (thread == 0) {
        apply(panel, next, strips);
        factor_columns(job_, next, panel_packs_);
      }
      for (Stretch share = claim(unclaimed); share.size() != 0; share = claim(unclaimed)) {
        apply(panel, share, strips);
      }
    });
  }

  Factoring<T> job_;
  std::size_t threads_;
  std::size_t depth_;
  T* slivers_;
  T* triangle_;
  T* strips_;
  Packs<T> panel_packs_;
};

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
