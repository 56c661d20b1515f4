#pragma once

#include <cstddef>
#include <type_traits>

#include "kernels/lu/cuda/candidate.cuh"

namespace peakline::detail::lu_kernels {

inline constexpr unsigned no_column = ~0U;

/// Out of line, for the rare pivot that has no `quick_reciprocal`.
template <class T>
__device__ __noinline__ T divide_slowly(T dividend, T divisor) {
  return dividend / divisor;
}

/// One thread's row of a panel, in registers. Rows are never exchanged: each only notes the
/// position that the swaps have given it.
template <class T, unsigned Width>
class HeldRow {
 public:
  __device__ HeldRow(unsigned index, bool exists)
      : index_(index), position_(exists ? static_cast<int>(index) : no_position) {}

  [[nodiscard]] __device__ unsigned position() const { return max(position_, 0); }

  /// The position that the step with this row's index swapped with.
  [[nodiscard]] __device__ int partner() const { return partner_; }
  [[nodiscard]] __device__ unsigned first_zero() const { return first_zero_; }

  __device__ void load(const T* from, std::size_t leading, unsigned columns) {
    const unsigned valid = position_ == no_position ? 0 : columns;
#pragma unroll
    for (unsigned column = 0; column < Width; ++column, from += leading) {
      values_[column] = column < valid ? *from : 0;
    }
  }

  __device__ void store(T* to, std::size_t leading, unsigned columns) const {
    const unsigned valid = position_ == no_position ? 0 : columns;
#pragma unroll
    for (unsigned column = 0; column < Width; ++column, to += leading) {
      if (column < valid) {
        *to = values_[column];
      }
    }
  }

  /// Takes a step for each of the `columns` that it holds, of which the first is step `first`.
  template <class Team>
  __device__ void eliminate(Team& team, unsigned columns, unsigned first = 0) {
#pragma unroll 1
    for (unsigned run = 0; run < Width; run += run_columns) {
#pragma unroll
      for (unsigned place = 0; place < run_columns; ++place) {
        if (run + place >= columns) {
          break;
        }
        take_step(team, first + run + place, {.column = place, .live = columns - run});
      }
      rotate_by_a_run();
    }
  }

  /// The same for a whole run, with no branch in a step. If that needed more care, it is false in
  /// the whole team, and the row is spoilt.
  template <class Team>
  [[nodiscard]] __device__ bool try_to_eliminate(Team& team, unsigned first) {
    static_assert(Width == run_columns);
    bool is_right = true;
#pragma unroll
    for (unsigned column = 0; column < Width; ++column) {
      const Step step{.column = column, .live = Width};
      const auto pivot = team.guess(values_, standing(first + column), step);
      is_right &= pivot.is_doubtful == 0 && leading_bits(pivot.reciprocal) != 0;
      const T factor = values_[column] * pivot.reciprocal;
      const bool is_below = note_swap(first + column, pivot.position);
      values_[column] = is_below ? factor : values_[column];
      subtract(pivot, is_below ? factor : 0, true, step);
    }
    return is_right;
  }

 private:
  [[nodiscard]] __device__ int standing(unsigned number) const {
    const auto diagonal = static_cast<int>(number);
    return position_ >= diagonal ? position_ : no_position;
  }

  /// Whether the row is then below the diagonal.
  __device__ bool note_swap(unsigned number, int swapped) {
    const auto diagonal = static_cast<int>(number);
    partner_ = index_ == number ? swapped : partner_;
    const int unless_swapped = position_ == diagonal ? swapped : position_;
    position_ = position_ == swapped ? diagonal : unless_swapped;
    return position_ > diagonal;
  }

  template <class Team>
  __device__ void take_step(Team& team, unsigned number, Step step) {
    const auto& pivot = team.choose(values_, standing(number), step);
    bool is_below = note_swap(number, pivot.position);

    // A row in another lane's registers comes by shuffles, which need every lane.
    constexpr bool is_shuffled = !std::is_same_v<decltype(pivot), const Candidate<T, Width>&>;
    T& own = values_[step.column];
    T factor = own * pivot.reciprocal;
    const bool divides = leading_bits(pivot.reciprocal) == 0;
    if (is_shuffled ? __any_sync(cu::all_lanes, divides) != 0 : divides) {
      const T value = pivot.item(step.column);
      first_zero_ = value == 0 ? min(first_zero_, number) : first_zero_;
      is_below = is_below && value != 0;
      factor = divides ? divide_slowly(own, value) : factor;
    }
    if (is_shuffled || is_below) {
      own = is_below ? factor : own;
      subtract(pivot, factor, is_below, step);
    }
  }

  template <class Row>
  __device__ void subtract(const Row& pivot, T factor, bool changes, Step step) {
    step.for_each_pack<T, Width>(step.column + 1, [&](unsigned first) {
      const Pack<T> pack = pivot.pack(first);
#pragma unroll
      for (unsigned i = 0; i < Pack<T>::size; ++i) {
        if (changes && first + i > step.column) {
          values_[first + i] -= factor * pack.items[i];
        }
      }
    });
  }

  __device__ void rotate_by_a_run() {
    T rotated[Width];
#pragma unroll
    for (unsigned i = 0; i < Width; ++i) {
      rotated[i] = values_[(i + run_columns) % Width];
    }
#pragma unroll
    for (unsigned i = 0; i < Width; ++i) {
      values_[i] = rotated[i];
    }
  }

  T values_[Width];
  unsigned index_;
  int position_;
  int partner_ = 0;
  unsigned first_zero_ = no_column;
};

}  // namespace peakline::detail::lu_kernels
