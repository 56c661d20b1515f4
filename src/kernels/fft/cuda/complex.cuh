#pragma once

// Complex numbers in registers, and their ways to and from memory.

#include <cstdint>
#include <numbers>
#include <type_traits>

#include "kernels/fft/cuda/kernels.hpp"

namespace peakline::detail::cuda_fft {

template <class T>
__device__ Complex<T> operator+(Complex<T> a, Complex<T> b) {
  return {a.re + b.re, a.im + b.im};
}

template <class T>
__device__ Complex<T> operator-(Complex<T> a, Complex<T> b) {
  return {a.re - b.re, a.im - b.im};
}

template <class T>
__device__ Complex<T> operator*(Complex<T> a, Complex<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/// a + b c, in four instructions.
template <class T>
__device__ Complex<T> multiply_add(Complex<T> a, Complex<T> b, Complex<T> c) {
  return {fma(b.re, c.re, fma(-b.im, c.im, a.re)), fma(b.re, c.im, fma(b.im, c.re, a.im))};
}

template <class T>
__device__ Complex<T> times_minus_i(Complex<T> a) {
  return {a.im, -a.re};
}

template <class T>
__device__ Complex<T> conjugate(Complex<T> a) {
  return {a.re, -a.im};
}

template <class T>
__device__ Complex<T> with_sign(Complex<T> a, T imaginary_sign) {
  return {a.re, a.im * imaginary_sign};
}

/// exp(-2 pi i k / Order), which unrolled loops fold into their instructions.
template <class T, unsigned Order>
struct ConstantRoots {
  Complex<T> of[Order];
};

template <class T, unsigned Order>
inline constexpr ConstantRoots<T, Order> constant_roots = [] {
  ConstantRoots<T, Order> roots{};
  for (unsigned k = 0; k < Order; ++k) {
    const long double turns = static_cast<long double>(k) / Order - (2 * k > Order ? 1 : 0);
    const long double angle = -2 * std::numbers::pi_v<long double> * turns;
    long double term = 1;
    long double sums[4] = {};  // of the exponential's series, by the power of i
    for (unsigned power = 0; power < 60; ++power) {
      sums[power % 4] += term;
      term *= angle / (power + 1);
    }
    roots.of[k] = {static_cast<T>(sums[0] - sums[2]), static_cast<T>(sums[1] - sums[3])};
  }
  return roots;
}();

template <class T>
using Pair = std::conditional_t<sizeof(T) == 4, float2, double2>;

template <class T>
__device__ Complex<T> load_table(const Complex<T>* address) {
  const Pair<T> pair = __ldg(reinterpret_cast<const Pair<T>*>(address));
  return {pair.x, pair.y};
}

/// Passes the first-level cache, which the tables need, and sees what other blocks wrote.
template <class T>
__device__ Complex<T> load_data(const Complex<T>* address) {
  const Pair<T> pair = __ldcg(reinterpret_cast<const Pair<T>*>(address));
  return {pair.x, pair.y};
}

/// These two mark the line as the first to leave the caches.
template <class T>
__device__ Complex<T> load_once(const Complex<T>* address) {
  const Pair<T> pair = __ldcs(reinterpret_cast<const Pair<T>*>(address));
  return {pair.x, pair.y};
}

template <class T>
__device__ void store_once([[maybe_unused]] Complex<T>* address,
                           [[maybe_unused]] Complex<T> value) {
#ifdef __CUDA_ARCH__  // Clang has no host declaration of it
  __stcs(reinterpret_cast<Pair<T>*>(address), Pair<T>{value.re, value.im});
#endif
}

/// Asks the L2 cache for points, on GPUs that can.
template <class T>
__device__ void prefetch_points([[maybe_unused]] const Complex<T>* first,
                                [[maybe_unused]] unsigned count) {
#if __CUDA_ARCH__ >= 900
  const std::size_t address = __cvta_generic_to_global(first) & ~std::size_t{15};
  const unsigned bytes = count * sizeof(Complex<T>) & ~15U;
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(address), "r"(bytes));
#endif
}

/// Asks for a later block's input, so that memory stays busy while blocks compute.
template <class T>
__device__ void prefetch_ahead(const Job<T>& job, unsigned length, unsigned block_points) {
  const unsigned first =
      blockIdx.x * block_points + job.prefetch_bytes / unsigned{sizeof(Complex<T>)};
  if (threadIdx.x == 0 && job.prefetch_bytes != 0 && first + block_points <= job.batch * length) {
    prefetch_points(job.input + first, block_points);
  }
}

template <class T>
__device__ Complex<T>* shared_points() {
  // NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): CUDA's only spelling
  extern __shared__ double2 fft_shared_memory[];
  return reinterpret_cast<Complex<T>*>(fft_shared_memory);
}

/// The lanes whose points together span the banks of shared memory once.
template <class T>
inline constexpr unsigned bank_lanes = 128 / sizeof(Complex<T>);

}  // namespace peakline::detail::cuda_fft
