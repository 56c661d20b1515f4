#pragma once

// Transforms of a few points in registers, for any radix.

#include "kernels/fft/cuda/complex.cuh"

namespace peakline::detail::cuda_fft {

/// Outputs k and n - k of an odd length n share their sums: cosines times the sums of mirrored
/// inputs, and sines times their differences.
template <class T>
struct MirroredSums {
  Complex<T> even;
  Complex<T> odd;

  __device__ void add(Complex<T> sum, Complex<T> difference, Complex<T> root) {
    even = {fma(root.re, sum.re, even.re), fma(root.re, sum.im, even.im)};
    odd = {fma(root.im, difference.re, odd.re), fma(root.im, difference.im, odd.im)};
  }

  [[nodiscard]] __device__ Complex<T> lower() const { return even - times_minus_i(odd); }
  [[nodiscard]] __device__ Complex<T> upper() const { return even + times_minus_i(odd); }
};

[[nodiscard]] constexpr unsigned least_factor(unsigned number) {
  unsigned factor = 2;
  while (number % factor != 0) {
    ++factor;
  }
  return factor;
}

/// Calls `put(k, point)` as each output is ready, so that it need not wait in registers.
template <class T, unsigned Radix, class Put>
__device__ __forceinline__ void odd_dft(const Complex<T> (&points)[Radix], Put put) {
  constexpr auto roots = constant_roots<T, Radix>;
  Complex<T> sums[Radix / 2];
  Complex<T> differences[Radix / 2];
  const Complex<T> first = points[0];
  Complex<T> total = first;
#pragma unroll
  for (unsigned n = 1; n <= Radix / 2; ++n) {
    sums[n - 1] = points[n] + points[Radix - n];
    differences[n - 1] = points[n] - points[Radix - n];
    total = total + sums[n - 1];
  }
  put(0, total);
#pragma unroll
  for (unsigned k = 1; k <= Radix / 2; ++k) {
    MirroredSums<T> outputs{first, {}};
#pragma unroll
    for (unsigned n = 1; n <= Radix / 2; ++n) {
      outputs.add(sums[n - 1], differences[n - 1], roots.of[n * k % Radix]);
    }
    put(k, outputs.lower());
    put(Radix - k, outputs.upper());
  }
}

template <class T, unsigned Radix>
__device__ __forceinline__ void small_dft(Complex<T> (&points)[Radix]);

template <unsigned Order, class T>
__device__ __forceinline__ Complex<T> times_root(Complex<T> point, unsigned power) {
  constexpr auto roots = constant_roots<T, Order>;
  if (power == 0) {
    return point;
  }
  return 4 * power == Order ? times_minus_i(point) : point * roots.of[power];
}

/// Splits the radix as rows times columns: by Good and Thomas's index map, which needs no twiddles,
/// if the two have no common factor.
template <class T, unsigned Radix>
__device__ __forceinline__ void composite_dft(Complex<T> (&points)[Radix]) {
  constexpr unsigned rows = Radix % 4 == 0 && Radix > 4 ? 4 : least_factor(Radix);
  constexpr unsigned columns = Radix / rows;
  constexpr bool is_coprime = columns % least_factor(rows) != 0;
  constexpr unsigned column_stride = is_coprime ? rows : 1;
  Complex<T> matrix[rows][columns];
#pragma unroll
  for (unsigned column = 0; column < columns; ++column) {
    Complex<T> line[rows];
#pragma unroll
    for (unsigned row = 0; row < rows; ++row) {
      line[row] = points[(row * columns + column * column_stride) % Radix];
    }
    small_dft(line);
#pragma unroll
    for (unsigned row = 0; row < rows; ++row) {
      matrix[row][column] = times_root<Radix>(line[row], is_coprime ? 0 : row * column);
    }
  }
#pragma unroll
  for (auto& line : matrix) {
    small_dft(line);
  }
#pragma unroll
  for (unsigned k = 0; k < Radix; ++k) {
    points[k] = matrix[k % rows][is_coprime ? k % columns : k / rows];
  }
}

/// In place and in natural order.
template <class T, unsigned Radix>
__device__ __forceinline__ void small_dft(Complex<T> (&points)[Radix]) {
  if constexpr (Radix == 2) {
    const Complex<T> difference = points[0] - points[1];
    points[0] = points[0] + points[1];
    points[1] = difference;
  } else if constexpr (least_factor(Radix) == Radix) {
    odd_dft(points, [&](unsigned k, Complex<T> point) { points[k] = point; });
  } else {
    composite_dft(points);
  }
}

}  // namespace peakline::detail::cuda_fft
