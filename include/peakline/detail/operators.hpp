#pragma once

#include <limits>
#include <type_traits>

#ifdef __CUDACC__
#define PEAKLINE_HOST_DEVICE __host__ __device__
#else
#define PEAKLINE_HOST_DEVICE
#endif

namespace peakline::detail {

/// Integers are summed as unsigned, where overflow wraps.
template <class T>
using Wrapping =
    std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>, std::type_identity<T>>::type;

template <class T>
PEAKLINE_HOST_DEVICE constexpr bool is_nan(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return value != value;  // NOLINT(misc-redundant-expression): true of NaN alone
  } else {
    return false;
  }
}

template <class T>
struct Sum {
  static constexpr bool commutative = true;
  static constexpr T identity = T{0};
  PEAKLINE_HOST_DEVICE constexpr T operator()(T a, T b) const { return static_cast<T>(a + b); }
};

template <class T>
struct Min {
  static constexpr bool commutative = true;
  static constexpr T identity = std::numeric_limits<T>::has_infinity
                                    ? std::numeric_limits<T>::infinity()
                                    : std::numeric_limits<T>::max();
  PEAKLINE_HOST_DEVICE constexpr T operator()(T a, T b) const { return a < b || is_nan(a) ? a : b; }
};

template <class T>
struct Max {
  static constexpr bool commutative = true;
  static constexpr T identity = std::numeric_limits<T>::has_infinity
                                    ? T{0} - std::numeric_limits<T>::infinity()
                                    : std::numeric_limits<T>::lowest();
  PEAKLINE_HOST_DEVICE constexpr T operator()(T a, T b) const { return a > b || is_nan(a) ? a : b; }
};

}  // namespace peakline::detail
