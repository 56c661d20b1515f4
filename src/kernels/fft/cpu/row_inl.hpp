// A tile's rows in registers: their arithmetic, and their way to and from memory.
// Highway includes this once for each instruction set.

#if defined(PEAKLINE_KERNELS_FFT_CPU_ROW_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEAKLINE_KERNELS_FFT_CPU_ROW_INL
#undef PEAKLINE_KERNELS_FFT_CPU_ROW_INL
#else
#define PEAKLINE_KERNELS_FFT_CPU_ROW_INL
#endif

#include <hwy/highway.h>

#include <complex>
#include <cstddef>

#include "kernels/cpu/vector_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {

/// A complex number in each lane.
template <class T>
struct Row {
  Vec<T> re;
  Vec<T> im;
};

/// The scalars from one row of a tile to the next.
template <class T>
inline constexpr std::size_t row_size = 2 * lanes<T>;

template <class T>
HWY_INLINE Row<T> plus(Row<T> a, Row<T> b) {
  return {hn::Add(a.re, b.re), hn::Add(a.im, b.im)};
}

template <class T>
HWY_INLINE Row<T> minus(Row<T> a, Row<T> b) {
  return {hn::Sub(a.re, b.re), hn::Sub(a.im, b.im)};
}

/// a + i b
template <class T>
HWY_INLINE Row<T> plus_i(Row<T> a, Row<T> b) {
  return {hn::Sub(a.re, b.im), hn::Add(a.im, b.re)};
}

/// a - i b
template <class T>
HWY_INLINE Row<T> minus_i(Row<T> a, Row<T> b) {
  return {hn::Add(a.re, b.im), hn::Sub(a.im, b.re)};
}

/// a + factor b
template <class T>
HWY_INLINE Row<T> plus_scaled(Row<T> a, T factor, Row<T> b) {
  const Vec<T> factors = hn::Set(tag<T>, factor);
  return {hn::MulAdd(factors, b.re, a.re), hn::MulAdd(factors, b.im, a.im)};
}

template <class T>
HWY_INLINE Row<T> times(Row<T> a, Row<T> b) {
  return {hn::NegMulAdd(a.im, b.im, hn::Mul(a.re, b.re)),
          hn::MulAdd(a.im, b.re, hn::Mul(a.re, b.im))};
}

template <class T>
HWY_INLINE Row<T> in_every_lane(const std::complex<T>& value) {
  return {hn::Set(tag<T>, value.real()), hn::Set(tag<T>, value.imag())};
}

/// An inverse transform is a forward one with the parts swapped on the way in and out.
template <class T>
HWY_INLINE Row<T> load_row(const T* row, bool swapped = false) {
  const std::size_t real = swapped ? lanes<T> : 0;
  return {hn::Load(tag<T>, row + real), hn::Load(tag<T>, row + (lanes<T> - real))};
}

template <class T>
HWY_INLINE void store_row(Row<T> value, T* row, bool swapped = false) {
  const std::size_t real = swapped ? lanes<T> : 0;
  hn::Store(value.re, tag<T>, row + real);
  hn::Store(value.im, tag<T>, row + (lanes<T> - real));
}

/// Interleaves two vectors within each 16 bytes.
template <class T>
HWY_INLINE void zip([[maybe_unused]] Vec<T>& a, [[maybe_unused]] Vec<T>& b) {
#if HWY_TARGET != HWY_SCALAR
  const Vec<T> lower = hn::InterleaveLower(tag<T>, a, b);
  b = hn::InterleaveUpper(tag<T>, a, b);
  a = lower;
#endif
}

/// Neighbouring elements of an array, in the order of `element_in_lane`.
template <class T>
HWY_INLINE Row<T> load_elements(const std::complex<T>* elements) {
  const T* parts = reinterpret_cast<const T*>(elements);
  Row<T> row{hn::LoadU(tag<T>, parts), hn::LoadU(tag<T>, parts + lanes<T>)};
  zip<T>(row.re, row.im);
  if constexpr (sizeof(T) == 4) {
    zip<T>(row.re, row.im);
  }
  return row;
}

/// To stream past the cache, `elements` must be aligned to a vector.
template <class T>
HWY_INLINE void store_elements(Row<T> row, std::complex<T>* elements, bool streaming = false) {
  T* parts = reinterpret_cast<T*>(elements);
  zip<T>(row.re, row.im);
  if (streaming) {
    hn::Stream(row.re, tag<T>, parts);
    hn::Stream(row.im, tag<T>, parts + lanes<T>);
  } else {
    hn::StoreU(row.re, tag<T>, parts);
    hn::StoreU(row.im, tag<T>, parts + lanes<T>);
  }
}

/// Lane j of vector i changes places with lane i of vector j.
template <class T>
HWY_INLINE void transpose([[maybe_unused]] Vec<T> (&square)[lanes<T>]) {
#if HWY_TARGET != HWY_SCALAR
  constexpr std::size_t half = lanes<T> / 2;
  if constexpr (sizeof(Vec<T>) == 32) {  // AVX2 is slow to cross its halves, so it does that once
#pragma GCC unroll 2
    for (std::size_t distance = half / 2; distance > 0; distance /= 2) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < lanes<T>; ++i) {
        if ((i & distance) == 0) {
          zip<T>(square[i], square[i + distance]);
        }
      }
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < half; ++i) {
      const Vec<T> lower = hn::ConcatLowerLower(tag<T>, square[i + half], square[i]);
      square[i + half] = hn::ConcatUpperUpper(tag<T>, square[i + half], square[i]);
      square[i] = lower;
    }
  } else {
#pragma GCC unroll 4
    for (std::size_t distance = 1; distance < lanes<T>; distance *= 2) {
#pragma GCC unroll 16
      for (std::size_t i = 0; i < lanes<T>; ++i) {
        if ((i & distance) == 0) {
          const Vec<T> even = hn::ConcatEven(tag<T>, square[i + distance], square[i]);
          square[i + distance] = hn::ConcatOdd(tag<T>, square[i + distance], square[i]);
          square[i] = even;
        }
      }
    }
  }
#endif
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
