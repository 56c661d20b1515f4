#pragma once

// The steps of the mixed-radix kernel that stay in shared memory.

#include "kernels/fft/cuda/mixed.hpp"
#include "kernels/fft/cuda/small_dft.cuh"

namespace peakline::detail::cuda_fft {

struct Divided {
  unsigned quotient;
  unsigned remainder;
};

__device__ inline Divided divide(unsigned number, Divisor divisor) {
  const unsigned quotient = __umulhi(2 * number, divisor.inverse);
  return {quotient, number - quotient * divisor.value};
}

/// Calls `step` with `radix` as a constant.
template <class T, unsigned Radix = 2, class Step>
__device__ __forceinline__ void with_radix(unsigned radix, Step step) {
  if (Radix == largest_radix<T> || radix == Radix) {
    step(std::integral_constant<unsigned, Radix>());
  } else if constexpr (Radix < largest_radix<T>) {
    with_radix<T, Radix + 1>(radix, step);
  }
}

/// The same for a prime from `Least` to `largest_last_prime`.
template <unsigned Least, class Step>
__device__ __forceinline__ void with_prime(unsigned prime, Step step) {
  if constexpr (least_factor(Least) == Least) {
    if (Least == largest_last_prime || prime == Least) {
      return step(std::integral_constant<unsigned, Least>());
    }
  }
  if constexpr (Least < largest_last_prime) {
    with_prime<Least + 1>(prime, step);
  }
}

/// Twiddles a butterfly's outputs and writes them `stride` apart. Twiddle 4a + b is the product of
/// those of 4a and b, which is cheaper than reading it.
template <class T, unsigned Radix>
__device__ __forceinline__ void twiddle_and_put(const Complex<T> (&points)[Radix],
                                                const MixedStep<T>& step, unsigned place,
                                                Complex<T>* to, unsigned stride) {
  Complex<T> twiddles[Radix];
  to[0] = points[0];
#pragma unroll
  for (unsigned k = 1; k < Radix; ++k) {
    twiddles[k] = k < 4 || k % 4 == 0 ? load_table(step.twiddles + (k * step.rest.value + place))
                                      : twiddles[k - k % 4] * twiddles[k % 4];
    to += stride;
    *to = points[k] * twiddles[k];
  }
}

/// A butterfly's first slot, and its place in the transforms that it leaves.
struct Butterfly {
  unsigned slot;
  unsigned place;
};

/// Neighbouring threads take neighbouring strands, so they meet no bank conflicts and share
/// twiddles.
template <class T>
__device__ Butterfly butterfly_at(const MixedPass<T>& pass, const MixedStep<T>& step,
                                  unsigned index) {
  const auto [in_strand, strand] = divide(index, pass.strands);
  const unsigned place = divide(in_strand, step.rest).remainder;
  return {((in_strand - place) * step.radix + place) * pass.pitch + strand, place};
}

template <unsigned Radix, class T>
__device__ __forceinline__ void step_in_place(const MixedPass<T>& pass, const MixedStep<T>& step,
                                              Complex<T>* tile) {
  const unsigned stride = step.rest.value * pass.pitch;
#pragma unroll 1
  for (unsigned index = threadIdx.x; index < step.butterflies.value; index += blockDim.x) {
    const Butterfly butterfly = butterfly_at(pass, step, index);
    Complex<T> points[Radix];
#pragma unroll
    for (unsigned n = 0; n < Radix; ++n) {
      points[n] = tile[butterfly.slot + n * stride];
    }
    small_dft(points);
    twiddle_and_put(points, step, butterfly.place, tile + butterfly.slot, stride);
  }
}

template <class T>
struct alignas(16) PrimeRoots {
  Complex<T> of[prime_pairs];
};

/// Threads share a butterfly: each sums a few of its outputs from all its inputs.
template <class T>
__device__ __forceinline__ void prime_step(const MixedPass<T>& pass, const MixedStep<T>& step,
                                           const Complex<T>* from, Complex<T>* to) {
  const unsigned half = step.radix / 2;
  const unsigned stride = step.rest.value * pass.pitch;
  const unsigned count = step.butterflies.value * (half / prime_pairs + 1);
#pragma unroll 1
  for (unsigned item = threadIdx.x; item < count; item += blockDim.x) {
    const Divided task = divide(item, step.butterflies);
    const Butterfly butterfly = butterfly_at(pass, step, task.remainder);
    const auto* roots = reinterpret_cast<const PrimeRoots<T>*>(step.matrix) + task.quotient * half;
    MirroredSums<T> outputs[prime_pairs];
    for (MirroredSums<T>& pair : outputs) {
      pair = {from[butterfly.slot], {}};
    }
    const Complex<T>* low = from + butterfly.slot;
    const Complex<T>* high = low + step.radix * stride;
#pragma unroll(16 / sizeof(T))
    for (unsigned n = 0; n < half; ++n) {
      low += stride;
      high -= stride;
      const PrimeRoots<T> row = roots[n];
#pragma unroll
      for (unsigned pair = 0; pair < prime_pairs; ++pair) {
        outputs[pair].add(*low + *high, *low - *high, row.of[pair]);
      }
    }
    const auto put = [&](unsigned k, Complex<T> point) {
      if (step.rest.value != 1) {
        point = point * load_table(step.twiddles + (k * step.rest.value + butterfly.place));
      }
      to[butterfly.slot + k * stride] = point;
    };
#pragma unroll
    for (unsigned pair = 0; pair < prime_pairs; ++pair) {
      const unsigned k = task.quotient * prime_pairs + pair;
      if (k <= half) {
        put(k, outputs[pair].lower());
      }
      if (k <= half && k != 0) {
        put(step.radix - k, outputs[pair].upper());
      }
    }
  }
}

}  // namespace peakline::detail::cuda_fft
