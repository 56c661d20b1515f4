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
#include <cstdint>
#include <thread>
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

  /// Threads take the tasks in order, and wait only for tasks that others are already running.
  void run() const {
    const std::vector<Task> tasks = plan();
    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> finished = 0;
    run_team(threads_, [&](std::size_t thread, std::size_t /*threads*/) {
      for (std::size_t index = next++; index < tasks.size(); index = next++) {
        while (finished < tasks[index].phase_start) {
          std::this_thread::yield();
        }
        perform(tasks[index], strips_ + thread * strips_size());
        ++finished;
      }
    });
  }

 private:
  enum class Step : std::uint8_t { pack_triangle, pack_rows, look_ahead, apply, swap_left };

  struct Task {
    Step step;
    Stretch panel;
    Stretch share;            ///< rows to pack, or columns
    std::size_t phase_start;  ///< the tasks before this one must have finished
  };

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

  [[nodiscard]] std::vector<Task> plan() const {
    using namespace lu_tuning;
    const std::size_t n = job_.n;
    std::vector<Stretch> panels{{0, std::min(first_panel, depth_)}};
    std::vector<Task> tasks{{Step::look_ahead, {0, 0}, panels.back(), 0}};
    while (panels.back().last < n) {
      const Stretch panel = panels.back();
      const Stretch next = panels.emplace_back(panel_after(panel));
      const std::size_t packing = tasks.size();
      tasks.push_back({Step::pack_triangle, panel, {}, packing});
      for (std::size_t row = panel.last; row < n; row += 2 * block_rows) {
        tasks.push_back(
            {Step::pack_rows, panel, {row, std::min(row + 2 * block_rows, n)}, packing});
      }
      const std::size_t applying = tasks.size();
      tasks.push_back({Step::look_ahead, panel, next, applying});
      // Shares shrink towards the end, so that the threads finish together.
      for (std::size_t j = next.last; j < n; j = tasks.back().share.last) {
        const std::size_t fair = round_up(divide_up(n - j, threads_ + 1), tile_rows<T>);
        tasks.push_back(
            {Step::apply, panel, {j, std::min(j + std::min(fair, block_columns), n)}, applying});
      }
    }
    // Made last, all of a column's later swaps find it in the cache.
    const std::size_t swapping = tasks.size();
    for (const Stretch& panel : panels) {
      tasks.push_back({Step::swap_left, panel, panel, swapping});
    }
    return tasks;
  }

  void perform(const Task& task, T* strips) const {
    const auto& [step, panel, share, phase_start] = task;
    switch (step) {
      case Step::pack_triangle: return pack_triangle(job_, panel, triangle_);
      case Step::pack_rows:
        return pack_slivers(job_.a.from(share.first, panel.first).as_const(), share.size(),
                            panel.size(), slivers_ + (share.first - panel.last) * panel.size());
      case Step::look_ahead:
        if (panel.size() != 0) {
          apply(panel, share, strips);
        }
        return factor_columns(job_, share, panel_packs_);
      case Step::apply: return apply(panel, share, strips);
      case Step::swap_left: return swap_rows(job_, {panel.last, job_.n}, share);
    }
  }

  void apply(Stretch panel, Stretch columns, T* strips) const {
    for (std::size_t j = columns.first; j < columns.last; j += lu_tuning::block_columns) {
      const Stretch block{j, std::min(j + lu_tuning::block_columns, columns.last)};
      solve_upper<T>(job_, panel, block, triangle_, strips);
      subtract_packed<T>(job_.a.from(panel.last, j),
                         {job_.n - panel.last, block.size(), panel.size()}, slivers_, strips);
    }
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
