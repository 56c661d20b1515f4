#pragma once

// A warp factors a matrix of 17 to 32 rows, with a row in each lane's registers. Shuffles carry a
// pivot's row only within a run of four columns. The rest of the four rows then goes through shared
// memory at once, as it was before the run, which takes a quarter of the stores.

#include "kernels/lu/cuda/batch/batch.cuh"
#include "kernels/lu/cuda/batch/packs.cuh"
#include "kernels/lu/cuda/batch/standing.cuh"

namespace peakline::detail::lu_kernels {

/// What a step means to a lane.
template <class T>
struct Choice {
  T multiplier;
  unsigned lane;  ///< the pivot's
  unsigned is_zero = 0;
};

template <class T>
__device__ __noinline__ Choice<T> choose_exactly(T value, int candidacy) {
  const ExactPivot<T> pivot(value, candidacy);
  return {pivot.multiplier(value), pivot.lane, pivot.value == 0};
}

template <class T>
class WarpLu {
 public:
  static constexpr unsigned run_steps = 4;
  static constexpr unsigned half = warp_size / 2;
  static constexpr unsigned last_quarter = warp_size / 4 * 3;
  static constexpr unsigned matrices_a_block = 4;
  static constexpr unsigned threads = matrices_a_block * warp_size;
  static constexpr unsigned blocks_at_once = sizeof(T) == 8 ? 4 : 6;

  /// The padding spreads them over the banks.
  static constexpr unsigned row_stride = warp_size + Pack<T>::size;
  using PivotRows = T[run_steps][row_stride];

  __device__ WarpLu(const Batch<T>& batch, std::size_t matrix, PivotRows& pivot_rows)
      : batch_(batch), matrix_(matrix), pivot_rows_(pivot_rows) {}

  /// One copy of the code serves both halves of the columns, to spare the instruction cache.
  __device__ void run() {
    load();
    prefetch();
#pragma unroll 1
    for (unsigned done = 0; done < warp_size; done += half) {
#pragma unroll
      for (unsigned first = 0; first < half; first += run_steps) {
        if (done + first >= batch_.n) {
          break;
        }
        take_run(done, first);
      }
#pragma unroll
      for (unsigned column = 0; column < half; ++column) {
        const T left = values_[column];
        values_[column] = values_[column + half];
        values_[column + half] = left;
      }
    }
    store();
  }

 private:
  [[nodiscard]] __device__ bool has_column(unsigned column) const {
    return column <= half || column < batch_.n;
  }

  __device__ void load() {
    const T* const from = batch_.view.at(matrix_, min(lane_, batch_.n - 1), 0);
#pragma unroll
    for (unsigned column = 0; column < warp_size; ++column) {
      values_[column] = has_column(column) ? *across(from, column, batch_.view.leading) : 0;
    }
  }

  __device__ void prefetch() const {
    if (matrix_ + batch_.ahead < batch_.count && lane_ < batch_.n) {
      const T* const column = batch_.view.at(matrix_ + batch_.ahead, 0, lane_);
      cu::prefetch_line(column);
      cu::prefetch_line(column + batch_.n - 1);
    }
  }

  __device__ void store() const {
    if (lane_ < batch_.n) {
      T* const to = batch_.view.at(matrix_, position_, 0);
#pragma unroll
      for (unsigned column = 0; column < warp_size; ++column) {
        if (has_column(column)) {
          *across(to, column, batch_.view.leading) = values_[column];
        }
      }
      batch_.pivots[matrix_ * batch_.n + lane_] = static_cast<int>(partner_ + 1);
    }
    if (lane_ == 0) {
      batch_.info[matrix_] = static_cast<int>(first_zero_ < warp_size ? first_zero_ + 1 : 0);
    }
  }

  __device__ Choice<T> choose(unsigned step, T value) {
    const int key[]{standing_.key(value)};
    const Guess<T> guess(key);
    const auto lane = static_cast<unsigned>(guess.best);  // a shuffle ignores the other bits
    Choice<T> choice{value * moderate_reciprocal(cu::shuffle(value, lane)), lane};
    if (!guess.is_sure) [[unlikely]] {
      choice = {0, step};  // past the last column, an absent row swaps with itself
      if (step < batch_.n) {
        choice =
            choose_exactly(value, standing_.stands() ? static_cast<int>(position_) : no_position);
      }
      first_zero_ = choice.is_zero != 0 ? min(first_zero_, step) : first_zero_;
    }
    return choice;
  }

  /// Updates the columns up to `end`. Returns the row's multiplier, which is 0 once it has retired.
  __device__ T take_step(unsigned step, unsigned column, unsigned end) {
    const Choice<T> choice = choose(step, values_[column]);
    const unsigned partner = cu::shuffle(position_, choice.lane);
    const bool is_pivot = position_ == partner;
    partner_ = lane_ == step ? partner : partner_;
    position_ = position_ == step ? partner : position_;
    position_ = is_pivot ? step : position_;
    standing_.retire_if(is_pivot, 0);

    values_[column] = standing_.stands() ? choice.multiplier : values_[column];
    const T multiplier = standing_.stands() ? choice.multiplier : 0;
#pragma unroll
    for (unsigned right = column + 1; right < end; ++right) {
      values_[right] -= multiplier * cu::shuffle(values_[right], choice.lane);
    }
    return multiplier;
  }

  __device__ void take_run(unsigned done, unsigned first) {
    T weights[run_steps];
#pragma unroll
    for (unsigned i = 0; i < run_steps; ++i) {
      weights[i] = take_step(done + first + i, first + i, first + run_steps);
    }
    const unsigned rank = position_ - done - first;
    __syncwarp();
    share(rank, first, half);
    if (done == 0) {
      share(rank, half, warp_size);
    }
    __syncwarp();
    weigh(weights, first);
    subtract(weights, first + run_steps, half);
    if (done == 0) {
      subtract(weights, half, last_quarter);
      if (batch_.n > last_quarter) {
        subtract(weights, last_quarter, warp_size);
      }
    }
  }

  __device__ void share(unsigned rank, unsigned first, unsigned end) const {
    write_packs_if(rank < run_steps, pivot_rows_[0] + rank * row_stride, values_, first, end);
  }

  /// Turns a row's multipliers of the run's rows of U into its weights of the shared rows.
  __device__ void weigh(T (&multipliers)[run_steps], unsigned first) const {
#pragma unroll
    for (unsigned row = run_steps - 1; row > 0; --row) {
      T lower[run_steps];
      read_packs(pivot_rows_[row] + first, lower, 0, row);
#pragma unroll
      for (unsigned column = 0; column < row; ++column) {
        multipliers[column] -= multipliers[row] * lower[column];
      }
    }
  }

  __device__ void subtract(const T (&weights)[run_steps], unsigned first, unsigned end) {
#pragma unroll
    for (unsigned column = first; column < end; column += Pack<T>::size) {
#pragma unroll
      for (unsigned row = 0; row < run_steps; ++row) {
        const Pack<T> above = Pack<T>::at(pivot_rows_[row] + column);
#pragma unroll
        for (unsigned i = 0; i < Pack<T>::size; ++i) {
          values_[column + i] -= weights[row] * above.items[i];
        }
      }
      __syncwarp();  // or the compiler reads so far ahead that it runs out of registers
    }
  }

  const Batch<T>& batch_;
  std::size_t matrix_;
  PivotRows& pivot_rows_;
  unsigned lane_ = cu::shuffle(lane_index(), lane_index());  ///< or each use would ask for it again
  T values_[warp_size];
  unsigned position_ = lane_;
  Standing standing_{lane_, lane_ < batch_.n};  ///< keeps the lane, so that the best key names it
  unsigned partner_ = 0;                        ///< of the step with the lane's number
  unsigned first_zero_ = warp_size;
};

template <class T>
__global__ void __launch_bounds__(WarpLu<T>::threads, WarpLu<T>::blocks_at_once)
    factor_in_warps(const __grid_constant__ Batch<T> batch) {
  using Lu = WarpLu<T>;
  __shared__ alignas(16) typename Lu::PivotRows pivot_rows[Lu::matrices_a_block];
  const unsigned warp = uniform_warp_index();
  const std::size_t matrix = std::size_t{blockIdx.x} * Lu::matrices_a_block + warp;
  if (matrix < batch.count) {
    Lu(batch, matrix, pivot_rows[warp]).run();
  }
}

}  // namespace peakline::detail::lu_kernels
