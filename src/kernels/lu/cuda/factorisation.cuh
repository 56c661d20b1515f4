#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "kernels/lu/cuda/cluster_launcher.cuh"
#include "kernels/lu/cuda/late_swaps.cuh"
#include "kernels/lu/cuda/panel_launcher.cuh"
#include "kernels/lu/cuda/relay/relay.cuh"
#include "kernels/lu/cuda/side_stream.cuh"
#include "kernels/lu/cuda/update.cuh"
#include "runtime/cuda/scratch_layout.hpp"

namespace peakline::detail::lu_kernels {

/// Right-looking LU on two levels: a panel updates the rest of its group of columns, and a group
/// the rest of the matrix. A panel keeps few multiprocessors busy, so on each level only the
/// columns that come next are updated at once, and the others while those are factored. A relay
/// takes the last columns, where no update is long enough to hide a panel.
template <class T>
class Factorisation {
 public:
  /// `whole` has all the columns. Takes its memory now, so that running out changes nothing.
  Factorisation(CudaStream& stream, const Panel<T>& whole, const CudaLuShape& shape)
      : main_{Chain(stream.handle(), stream.traits()), {}},
        whole_(whole),
        shape_(shape),
        panels_(stream.traits(), shape),
        looks_ahead_(whole.batch * whole.n <= std::size_t{stream.traits().multiprocessors} * 256),
        ends_in_relay_(suits_relay()),
        groups_(choose_groups()),
        late_(choose_late_swaps()) {
    const std::size_t progress_words =
        looks_ahead_ && whole.n > std::min(shape.block_rows, Groups::narrow)
            ? Progress::words_for(whole.batch, whole.n)
            : 0;
    ScratchLayout layout;
    const auto mail = layout.add<unsigned long long>(panels_.mail_words(whole.n));
    const auto main = layout.add<unsigned long long>(progress_words);
    const auto side = layout.add<unsigned long long>(progress_words);
    const auto slots = layout.add<unsigned>(
        ends_in_relay_ ? relay::words_for(whole.batch, groups_.rest().count) : 0);
    const std::size_t zeros = layout.bytes();
    const auto origins = layout.add<unsigned>(late_.origin_count(whole.batch));
    if (zeros != 0) {
      scratch_ = stream.scratch(layout.bytes());
      cu::check(cudaMemsetAsync(scratch_.memory.get(), 0, zeros, stream.handle()), "lu");
      panels_.use_mail(mail.in(scratch_));
      main_.progress.words = main.in(scratch_);
      side_words_ = side.in(scratch_);
      relay_words_ = slots.in(scratch_);
      late_.origins = origins.in(scratch_);
    }
  }

  void run() {
    if (looks_ahead_) {
      for (unsigned first = 0; first < groups_.narrow_end;) {
        first = run_beside_clusters(run_on_two_streams(first));
      }
    } else {
      run_in_order();
    }
    const Columns rest = groups_.rest();
    if (ends_in_relay_) {
      relay::launch(main_.chain, whole_.of_columns(rest.first, rest.count), relay_words_);
    } else {
      factor_by_panels(main_, rest);
    }
    launch_late_swaps(main_.chain, whole_, late_);
    for (unsigned done = 0; done < rest.count; done += tallest_band) {
      update(main_, rest.part(done, tallest_band), {}, swapped_at_once(rest));
    }
  }

 private:
  struct Queue {
    Chain chain;
    Progress progress;
  };

  [[nodiscard]] bool suits_relay() const {
    const unsigned rows = std::min({whole_.n, shape_.relay_rows, relay::most_rows});
    return looks_ahead_ && relay::suits<T>(main_.chain.gpu(), whole_.batch, rows);
  }

  /// Columns that shared memory cannot hold take their swaps at once.
  [[nodiscard]] LateSwaps choose_late_swaps() const {
    const bool serves_groups =
        looks_ahead_ && groups_.n * LateSwaps::shared_bytes_a_row <= main_.chain.gpu().shared_bytes;
    const unsigned first = serves_groups ? 0 : groups_.narrow_end;
    return {.groups = groups_,
            .columns = {first, (ends_in_relay_ ? groups_.n : groups_.narrow_end) - first}};
  }

  [[nodiscard]] Groups choose_groups() const {
    const unsigned n = whole_.n;
    if (!looks_ahead_) {  // batches are 10 to 15% faster in the narrower groups
      return {0, (n - 1) / Groups::narrow * Groups::narrow, n};
    }
    const auto bytes_from = [&](unsigned first) {
      return whole_.batch * (n - first) * (n - first) * sizeof(T);
    };
    const auto is_rest = [&](unsigned first) {
      return ends_in_relay_ ? n - first <= std::min(shape_.relay_rows, relay::most_rows)
                            : bytes_from(first) <= shape_.flat_bytes;
    };
    Groups groups{0, 0, n};
    while (groups.narrow_end + Groups::narrow < n && !is_rest(groups.narrow_end)) {
      groups.narrow_end += Groups::narrow;
    }
    while (groups.wide_end + Groups::wide <= groups.narrow_end &&
           bytes_from(groups.wide_end) > shape_.narrow_bytes) {
      groups.wide_end += Groups::wide;
    }
    return groups;
  }

  void run_in_order() {
    for (Columns group = group_at(0); group.count != 0; group = group_at(group.end())) {
      factor_by_panels(main_, group);
      update(main_, group, after(group), swapped_at_once(group));
    }
  }

  // Each of the next two takes groups from `first` on while they suit it, and says where it ended.

  [[nodiscard]] unsigned run_on_two_streams(unsigned first) {
    const auto own_group_at = [&](unsigned column) {
      const Columns group = group_at(column);
      return cluster_for(group, false) ? Columns{column, 0} : group;
    };
    Columns group = own_group_at(first);
    if (group.count != 0) {
      const SideStream side(main_.chain.stream());
      Queue ahead{main_.chain.on(side.handle()), {.words = side_words_}};
      side.follow_main();
      while (group.count != 0) {
        const Columns next = own_group_at(group.end());
        factor_by_panels(ahead, group);
        side.hand_over_to_main();
        if (next.count != 0) {
          side.follow_main();
          update(ahead, group, next, {});
        }
        update(main_, group, after(next), swapped_at_once(group));
        group = next;
      }
    }
    return group.first;
  }

  /// A cluster starts while the GPU is nearly empty, and the last group's update fills the rest.
  /// That update's first columns are solved beforehand, so that its product can start at once.
  [[nodiscard]] unsigned run_beside_clusters(unsigned first) {
    Columns group = group_at(first);
    const auto opening = cluster_for(group, false);
    if (!opening) {
      return first;
    }
    (*opening)(main_.chain);
    while (const auto cluster = cluster_for(group_at(group.end()), false)) {
      const Columns next = cluster->group.columns;
      const Columns early = after(next).part(0, shape_.early_columns);
      launch_band<Triangle::unit_lower>(main_.chain, whole_.band(group, early, {}), whole_.batch);
      update(main_, group, next, {}, early.count == 0 ? Turn::after : Turn::beside);
      (*cluster)(main_.chain);
      update(main_, group, after(next), swapped_at_once(group), Turn::beside, early.count);
      group = next;
    }
    update(main_, group, after(group), swapped_at_once(group));
    return group.end();
  }

  /// It is empty where the rest begins.
  [[nodiscard]] Columns group_at(unsigned first) const {
    return first < groups_.narrow_end ? groups_.around(first) : Columns{first, 0};
  }
  [[nodiscard]] Columns swapped_at_once(Columns group) const {
    return {0, std::min(group.first, late_.columns.first)};
  }
  [[nodiscard]] Columns after(Columns columns) const {
    return {columns.end(), whole_.n - columns.end()};
  }

  [[nodiscard]] std::optional<ClusterLaunch<T>> cluster_for(Columns columns, bool lags) const {
    const unsigned rows = whole_.n - columns.first;
    return columns.count != 0 && rows > shape_.block_rows && rows <= shape_.cluster_rows
               ? plan_cluster(main_.chain, whole_, columns, lags)
               : std::nullopt;
  }

  void launch_panel(const Chain& chain, Columns panel) {
    if (const auto cluster = cluster_for(panel, false)) {
      (*cluster)(chain);
    } else if (panel.count != 0) {
      panels_.launch(chain, whole_.of_columns(panel.first, panel.count));
    }
  }

  /// Each panel is updated by the last at once, and the columns after it meanwhile.
  void factor_by_panels(Queue& queue, Columns group) {
    const Chain& chain = queue.chain;
    Columns last{group.first, 0};
    for (unsigned done = 0; last.count != 0 || done == 0; done += panel_columns) {
      const Columns panel = group.part(done, panel_columns);
      const Columns left{group.first, last.first - group.first};
      const Columns right = group.part(done, group.count);
      const Columns urgent = looks_ahead_ ? panel : right;
      const Columns others = right.part(urgent.count, right.count);
      if (const auto cluster = cluster_for(panel, true); cluster && looks_ahead_ && done != 0) {
        (*cluster)(chain);
        update(queue, last, others, left, Turn::beside);
      } else {
        launch_band<Triangle::unit_lower>(chain, whole_.band(last, right, left), whole_.batch);
        launch_product(chain, product(last, urgent), whole_.batch);
        launch_panel(chain, panel);
        launch_product(chain, product(last, others), whole_.batch, Turn::beside);
      }
      last = panel;
    }
  }

  /// Gives `left` its swaps, and `right` its swaps, its rows of U and the product. The first
  /// `solved` of those lack only the product.
  void update(Queue& queue, Columns factored, Columns right, Columns left, Turn turn = Turn::after,
              unsigned solved = 0) const {
    const Band<T> band = whole_.band(factored, right.part(solved, right.count), left);
    if (looks_ahead_) {
      launch_update(queue.chain, band, product(factored, right), whole_.batch, queue.progress,
                    turn);
    } else {
      launch_band<Triangle::unit_lower>(queue.chain, band, whole_.batch);
      launch_product(queue.chain, product(factored, right), whole_.batch);
    }
  }

  [[nodiscard]] Product<T> product(Columns factored, Columns right) const {
    const View<T>& view = whole_.view;
    return {.a = view.from(factored.end(), factored.first).to_read(),
            .b = view.from(factored.first, right.first).to_read(),
            .c = view.from(factored.end(), right.first),
            .rows = whole_.n - factored.end(),
            .columns = right.count,
            .depth = factored.count};
  }

  Queue main_;
  Panel<T> whole_;
  CudaLuShape shape_;
  PanelLauncher<T> panels_;
  bool looks_ahead_;  ///< a large batch fills the GPU without
  bool ends_in_relay_;
  Groups groups_;
  LateSwaps late_;
  StreamMemory scratch_;
  unsigned long long* side_words_ = nullptr;
  unsigned* relay_words_ = nullptr;
};

}  // namespace peakline::detail::lu_kernels
