#pragma once

// Radix-2 levels of decimation in time, on the points that a thread holds. A level's twiddle is
// folded into its butterflies, which then take six fused multiply-adds each, and a radix-32 step
// reads 5 roots of unity instead of 31.

#include "kernels/fft/cuda/complex.cuh"

namespace peakline::detail::cuda_fft {

[[nodiscard]] constexpr unsigned reverse_bits(unsigned value, unsigned bits) {
  const unsigned five = (value & 1U) << 4U | (value & 2U) << 2U | (value & 4U) |
                        (value & 8U) >> 2U | (value & 16U) >> 4U;
  return five >> (5 - bits);
}

template <class T>
__device__ void butterfly(Complex<T>& a, Complex<T>& b, Complex<T> twiddle) {
  const Complex<T> sum = multiply_add(a, b, twiddle);
  b = {fma(T{2}, a.re, -sum.re), fma(T{2}, a.im, -sum.im)};
  a = sum;
}

/// The 2^LogItems points of a thread. After L levels they are 2^(LogItems - L) interleaved
/// transforms of 2^L points.
template <class T, unsigned LogItems>
struct Points {
  static constexpr unsigned items = 1U << LogItems;

  Complex<T> at[items];

  /// Where `levels` levels leave output `k` of one of the transforms.
  [[nodiscard]] __device__ Complex<T> result(unsigned k, unsigned levels = LogItems,
                                             unsigned transform = 0) const {
    return at[(reverse_bits(k, levels) << (LogItems - levels)) + transform];
  }

  /// The levels from `Level` up to `End` at the start of a transform, where twiddles are constants.
  /// With `OddBins`, they give the odd bins of a transform that is padded to twice the length.
  template <unsigned End, unsigned Level = 0, bool OddBins = false>
  __device__ __forceinline__ void start() {
    if constexpr (Level < End) {
      constexpr auto constants = constant_roots<T, 32>;
      constexpr unsigned gap = items >> (Level + 1);
#pragma unroll
      for (unsigned pair = 0; pair < items / 2; ++pair) {
        const unsigned group = pair / gap;
        Complex<T>& a = at[pair + group * gap];
        Complex<T>& b = at[pair + group * gap + gap];
        const unsigned turn = OddBins ? group + (1U << Level) : group;
        if (turn < 2) {
          const Complex<T> turned = turn == 0 ? b : times_minus_i(b);
          b = a - turned;
          a = a + turned;
        } else {
          butterfly(a, b, constants.of[reverse_bits(turn, 4)]);
        }
      }
      start<End, Level + 1, OddBins>();
    }
  }

  /// The same where the points are output `place` of finished transforms of 2^`log_done` points.
  template <unsigned End = LogItems, unsigned Level = 0>
  __device__ __forceinline__ void merge(Roots<T> roots, unsigned log_done, unsigned place) {
    if constexpr (Level < End) {
      merge_level<Level>(load_table(roots.table + place + roots.row_start(log_done + Level)));
      merge<End, Level + 1>(roots, log_done, place);
    }
  }

  /// The same with each level's root at hand.
  template <unsigned Level = 0>
  __device__ __forceinline__ void merge(const Complex<T> (&roots)[LogItems]) {
    if constexpr (Level < LogItems) {
      merge_level<Level>(roots[Level]);
      merge<Level + 1>(roots);
    }
  }

 private:
  template <unsigned Level>
  __device__ __forceinline__ void merge_level(Complex<T> root) {
    constexpr auto constants = constant_roots<T, 32>;
    constexpr unsigned gap = items >> (Level + 1);
    Complex<T> twiddle = root;
#pragma unroll
    for (unsigned group = 0; group < 1U << Level; ++group) {
      if (group % 2 == 1) {
        twiddle = times_minus_i(twiddle);
      } else if (group != 0) {
        twiddle = root * constants.of[reverse_bits(group, 4)];
      }
#pragma unroll
      for (unsigned index = 0; index < gap; ++index) {
        butterfly(at[2 * group * gap + index], at[2 * group * gap + index + gap], twiddle);
      }
    }
  }
};

}  // namespace peakline::detail::cuda_fft
