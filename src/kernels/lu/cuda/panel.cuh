#pragma once

#include <cstdint>

#include "kernels/lu/cuda/band.cuh"
#include "kernels/lu/cuda/chain.cuh"
#include "kernels/lu/cuda/held_row.cuh"

namespace peakline::detail::lu_kernels {

inline constexpr unsigned panel_columns = 32;

/// A few columns of each matrix, from the diagonal down.
template <class T>
struct Panel {
  View<T> view;
  std::int32_t* pivots;  ///< the first matrix's
  std::int32_t* info;
  std::size_t batch;
  unsigned n;
  unsigned origin;  ///< the row and the column of its corner
  unsigned columns;

  [[nodiscard]] __host__ __device__ unsigned rows() const { return n - origin; }

  [[nodiscard]] __host__ __device__ Panel of_columns(unsigned first, unsigned count) const {
    Panel part = *this;
    part.view = view.from(first, first);
    part.origin += first;
    part.columns = count;
    return part;
  }

  [[nodiscard]] Panel of_matrices(std::size_t first, std::size_t count) const {
    Panel part = *this;
    part.view.corner = view.at(first, 0, 0);
    part.pivots += first * n;
    part.info += first;
    part.batch = count;
    return part;
  }

  /// The band of `factored`, where this has all the columns.
  [[nodiscard]] __host__ __device__ Band<T> band(Columns factored, Columns solved,
                                                 Columns swapped) const {
    return {.target = view,
            .factors = view.to_read(),
            .pivots = pivots,
            .n = n,
            .origin = factored.first,
            .height = factored.count,
            .solved = solved,
            .swapped = swapped};
  }

  /// Step `index` swapped with row `partner`. `first_zero` is the first column whose pivot was
  /// zero.
  __device__ void set_outcome(std::size_t matrix, unsigned index, int partner,
                              unsigned first_zero) const {
    if (index < columns) {
      pivots[matrix * n + origin + index] = static_cast<int>(origin) + partner + 1;
    }
    const bool is_singular = first_zero != no_column;
    if (index == 0 && (origin == 0 || (is_singular && info[matrix] == 0))) {
      info[matrix] = is_singular ? static_cast<int>(origin + first_zero + 1) : 0;
    }
  }
};

template <class Team>
__global__ void __launch_bounds__(Team::most_threads)
    factor_panel(Panel<typename Team::Value> panel, Team team) {
  const std::size_t matrix = team.matrix();
  const unsigned index = team.row();
  const bool has_row = matrix < panel.batch && index < panel.rows();
  HeldRow<typename Team::Value, Team::width> row(index, has_row);
  begin_turn();
  row.load(panel.view.at(matrix, index, 0), panel.view.leading, panel.columns);
  row.eliminate(team, panel.columns);
  if (has_row) {
    row.store(panel.view.at(matrix, row.position(), 0), panel.view.leading, panel.columns);
    panel.set_outcome(matrix, index, row.partner(), row.first_zero());
  }
}

}  // namespace peakline::detail::lu_kernels
