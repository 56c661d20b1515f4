#pragma once

// The steps of a team of the resident kernel between its loads and its stores.

#include "kernels/fft/cuda/levels.cuh"
#include "kernels/fft/cuda/resident.hpp"
#include "kernels/fft/cuda/split_barrier.cuh"

namespace peakline::detail::cuda_fft::resident {

using Held = Points<float, log_side>;

/// A reader's values of a table, in registers.
template <unsigned Count>
struct Read {
  template <unsigned Readers>
  __device__ __forceinline__ Read(const Values<Count, Readers>& table, unsigned reader) {
#pragma unroll
    for (unsigned index = 0; index < Count; index += 2) {
      const Two two = table.pairs[index / 2][reader];
      of[index] = two.of[0];
      of[index + 1] = two.of[1];
    }
  }

  Complex<float> of[Count];
};

/// 256 points as a square, with rows padded to spread a column over the banks.
class Part {
 public:
  [[nodiscard]] __device__ Complex<float>& at(unsigned row, unsigned column) {
    return rows_[row][column / 2].of[column % 2];
  }

  __device__ __forceinline__ void read_row(Held& held) const {
#pragma unroll
    for (unsigned item = 0; item < side; item += 2) {
      const Two two = rows_[lane()][item / 2];
      held.at[item] = two.of[0];
      held.at[item + 1] = two.of[1];
    }
  }

  __device__ __forceinline__ void write_row(const Held& held) {
#pragma unroll
    for (unsigned k = 0; k < side; k += 2) {
      rows_[lane()][k / 2] = {{held.result(k), held.result(k + 1)}};
    }
  }

  __device__ __forceinline__ void transpose(Held& held) {
    __syncwarp();
#pragma unroll
    for (unsigned k = 0; k < side; ++k) {
      (&at(k, 0))[lane()] = held.result(k);
    }
    __syncwarp();
    read_row(held);
  }

  [[nodiscard]] __device__ static unsigned lane() { return threadIdx.x % side; }

 private:
  Two rows_[side][side / 2 + 1];
};

/// A team's shared memory for the even or the odd bins. A thread's outer steps write and read the
/// same slots, so one transform needs no barrier before the next.
struct Half {
  Part parts[side];
  SplitBarrier is_split;
  SplitBarrier is_filtered;
};

class Team {
 public:
  __device__ Team(Half (&halves)[2], const Factors& factors, const InnerRoots& roots)
      : halves_(halves), factors_(factors), roots_(roots) {}

  [[nodiscard]] __device__ static unsigned thread() { return threadIdx.x % team_threads; }

  /// The upper half of the input is padding, so the level that parts the halves only copies.
  template <unsigned Which>
  __device__ __forceinline__ void split(Held held) const {
    held.start<log_side, 0, Which == 1>();
#pragma unroll
    for (unsigned part = 0; part < side; ++part) {
      outer_slot(Which, part) = held.result(part);
    }
    halves_[Which].is_split.arrive();
  }

  /// The halves take turns, so that one's arithmetic hides the other's exchange.
  __device__ __forceinline__ void start_parts(Held (&held)[2], unsigned parity) const {
    for_both([&](unsigned half) {
      halves_[half].is_split.wait(parity);
      own_part(half).read_row(held[half]);
      held[half].merge(Read<log_side>(roots_.by_part[half], thread() / side).of);
      own_part(half).transpose(held[half]);
    });
  }

  /// Through the filter and back.
  __device__ __forceinline__ void finish_parts(Held (&held)[2]) const {
    for_both([&](unsigned half) {
      held[half].merge(Read<log_side>(roots_.by_bin[half], thread()).of);
      held[half] = filter_and_start_back(held[half], half);
      own_part(half).transpose(held[half]);
    });
    const Read<log_side> back(roots_.back, Part::lane());
    for_both([&](unsigned half) {
      held[half].merge(back.of);
      own_part(half).write_row(held[half]);
      halves_[half].is_filtered.arrive();
    });
  }

  /// The conjugates of the convolution's lower half. The upper one is never computed.
  [[nodiscard]] __device__ __forceinline__ Held join(const Constants& constants,
                                                     unsigned parity) const {
    const Read<log_side> outer(constants.outer, thread());
    const Complex<float> root = load_table(constants.join + thread());
    Held held[2];
    for_both([&](unsigned half) {
      halves_[half].is_filtered.wait(parity);
#pragma unroll
      for (unsigned part = 0; part < side; ++part) {
        held[half].at[part] = outer_slot(half, part);
      }
      held[half].merge(outer.of);
    });
    constexpr auto turns = constant_roots<float, 2 * side>;
    Held joined;
#pragma unroll
    for (unsigned k = 0; k < side; ++k) {
      const unsigned turn = k % (side / 2);
      const Complex<float> twiddle = turn == 0 ? root : root * turns.of[turn];
      joined.at[k] = multiply_add(held[0].result(k), held[1].result(k),
                                  k < side / 2 ? twiddle : times_minus_i(twiddle));
    }
    return joined;
  }

 private:
  template <class Step>
  __device__ __forceinline__ static void for_both(Step step) {
    step(0);
    step(1);
  }

  [[nodiscard]] __device__ Part& own_part(unsigned half) const {
    return halves_[half].parts[thread() / side];
  }

  [[nodiscard]] __device__ Complex<float>& outer_slot(unsigned half, unsigned part) const {
    const unsigned column = column_of(thread());
    return halves_[half].parts[part].at(column % side, column / side);
  }

  /// Half of the filter's products are the twiddles of the first level back.
  [[nodiscard]] __device__ __forceinline__ Held filter_and_start_back(const Held& bins,
                                                                      unsigned half) const {
    const Read<side / 2> lower(factors_.filter[half], thread());
    const Read<side / 2> upper(factors_.filter[half], mirror(half, thread()));
    Held held;
#pragma unroll
    for (unsigned k = 0; k < side / 2; ++k) {
      held.at[k] = conjugate(bins.result(k)) * lower.of[k];
      held.at[k + side / 2] = conjugate(bins.result(k + side / 2));
      butterfly(held.at[k], held.at[k + side / 2], upper.of[side / 2 - 1 - k]);
    }
    held.start<log_side, 1>();
    return held;
  }

  Half (&halves_)[2];
  const Factors& factors_;
  const InnerRoots& roots_;
};

}  // namespace peakline::detail::cuda_fft::resident
