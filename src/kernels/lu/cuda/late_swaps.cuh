#pragma once

// A swap touches one element in each of many cache lines. The columns left of a group are never
// read again, so they take all later swaps at the end, in one pass through shared memory.

#include "kernels/lu/cuda/groups.hpp"
#include "kernels/lu/cuda/panel.cuh"
#include "kernels/lu/cuda/relay/course.cuh"

namespace peakline::detail::lu_kernels {

inline constexpr unsigned late_swap_threads = 512;

struct LateSwaps {
  /// Every column lacks the swaps from some multiple of this on.
  static constexpr unsigned unit = Groups::narrow;

  static constexpr std::size_t shared_bytes_a_row = 8;

  Groups groups;
  Columns columns;
  unsigned* origins = nullptr;

  [[nodiscard]] constexpr unsigned rows() const { return groups.n - columns.first; }

  [[nodiscard]] constexpr unsigned first_lacked(unsigned column) const {
    return column < groups.narrow_end ? groups.around(column).end()
                                      : column - (column - groups.narrow_end) % relay::lap_steps;
  }

  [[nodiscard]] constexpr std::size_t origin_count(std::size_t matrices) const {
    return columns.count == 0 ? 0 : matrices * (columns.count / unit + 1) * rows();
  }

  /// The row from which the swaps from `first` on bring `row`, counted from `columns.first`.
  [[nodiscard]] __device__ unsigned& origin(std::size_t matrix, unsigned first,
                                            unsigned row) const {
    return origins[origin_count(matrix) + std::size_t{(first - columns.first) / unit} * rows() +
                   (row - columns.first)];
  }
};

/// A thread follows one row back through the swaps. The steps with each partner are kept in a
/// list, so that it visits only those that move it.
template <class T>
__global__ void __launch_bounds__(late_swap_threads) trace_rows(Panel<T> whole, LateSwaps late) {
  const auto blocks = static_cast<unsigned>(divide_up(late.rows(), late_swap_threads));
  const std::size_t matrix = blockIdx.x / blocks;
  const int rows = static_cast<int>(late.rows());
  const int top = static_cast<int>(late.columns.first);
  const int row = static_cast<int>(blockIdx.x % blocks * late_swap_threads + threadIdx.x);
  const auto partner_of = [&](int step) {
    return whole.pivots[matrix * whole.n + top + step] - 1 - top;
  };
  constexpr int none = -1;
  int* const heads = dynamic_shared<int>();
  int* const links = heads + rows;
  begin_turn();
#pragma unroll 4
  for (int step = static_cast<int>(threadIdx.x); step < rows; step += late_swap_threads) {
    heads[step] = none;
    links[step] = partner_of(step);
  }
  __syncthreads();
  for (int step = static_cast<int>(threadIdx.x); step < rows; step += late_swap_threads) {
    links[step] = atomicExch(heads + links[step], step);
  }
  __syncthreads();
  if (row >= rows) {
    return;
  }
  const auto last_wanted = static_cast<int>(late.columns.count);
  int first = row - row % int{LateSwaps::unit};
  for (int origin = partner_of(row), before = row; first >= 0; origin = before) {
    int latest = none;
    for (int step = heads[origin]; step != none; step = links[step]) {
      latest = step < before ? max(latest, step) : latest;
    }
    for (; first > latest; first -= LateSwaps::unit) {
      if (first <= last_wanted) {
        late.origin(matrix, top + first, top + row) = origin;
      }
    }
    before = latest;
  }
}

/// A block for each column.
template <class T>
__global__ void __launch_bounds__(late_swap_threads) move_rows(Panel<T> whole, LateSwaps late) {
  T* const held = dynamic_shared<T>();
  const std::size_t matrix = blockIdx.x / late.columns.count;
  const unsigned index = late.columns.first + blockIdx.x % late.columns.count;
  const unsigned first = late.first_lacked(index);
  const unsigned rows = whole.n - first;
  T* const column = whole.view.at(matrix, first, index);
  const unsigned* const origins = &late.origin(matrix, first, first);
  begin_turn();
  for (unsigned row = threadIdx.x; row < rows; row += late_swap_threads) {
    start_copy<1>(held + row, column + row, 1);
  }
  end_slab();
  await_slab<0>();
#pragma unroll 4
  for (unsigned row = threadIdx.x; row < rows; row += late_swap_threads) {
    column[row] = held[origins[row] - (first - late.columns.first)];
  }
}

template <class T>
void launch_late_swaps(const Chain& chain, const Panel<T>& whole, const LateSwaps& late) {
  if (late.columns.count == 0) {
    return;
  }
  chain.launch(trace_rows<T>,
               {.blocks = whole.batch * divide_up(late.rows(), late_swap_threads),
                .threads = late_swap_threads,
                .shared_bytes = late.rows() * LateSwaps::shared_bytes_a_row},
               whole, late);
  chain.launch(move_rows<T>,
               {.blocks = whole.batch * late.columns.count,
                .threads = late_swap_threads,
                .shared_bytes = late.rows() * sizeof(T)},
               whole, late);
}

}  // namespace peakline::detail::lu_kernels
