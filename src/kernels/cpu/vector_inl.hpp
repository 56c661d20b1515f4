// Vector pieces that the CPU kernels share. Highway includes this once for each instruction set.

#if defined(PEAKLINE_KERNELS_CPU_VECTOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEAKLINE_KERNELS_CPU_VECTOR_INL
#undef PEAKLINE_KERNELS_CPU_VECTOR_INL
#else
#define PEAKLINE_KERNELS_CPU_VECTOR_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <numeric>

#include "kernels/operators.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Vec = hn::Vec<hn::ScalableTag<T>>;

template <class T>
inline constexpr hn::ScalableTag<T> tag;

template <class T>
inline constexpr std::size_t lanes = hn::MaxLanes(hn::ScalableTag<T>());

template <class T>
HWY_INLINE Vec<T> combine(Sum<T> /*op*/, Vec<T> a, Vec<T> b) {
  return hn::Add(a, b);
}

template <class T>
HWY_INLINE Vec<T> combine(Min<T> /*op*/, Vec<T> a, Vec<T> b) {
  if constexpr (std::is_floating_point_v<T>) {
    return hn::IfThenElse(hn::Or(hn::Lt(a, b), hn::IsNaN(a)), a, b);
  } else {
    return hn::Min(a, b);
  }
}

template <class T>
HWY_INLINE Vec<T> combine(Max<T> /*op*/, Vec<T> a, Vec<T> b) {
  if constexpr (std::is_floating_point_v<T>) {
    return hn::IfThenElse(hn::Or(hn::Gt(a, b), hn::IsNaN(a)), a, b);
  } else {
    return hn::Max(a, b);
  }
}

template <class T, class Op>
HWY_INLINE T reduce_lanes(Vec<T> vector, Op op) {
  std::array<T, lanes<T>> items{};
  hn::StoreU(vector, tag<T>, items.data());
  return std::accumulate(items.begin(), items.end(), Op::identity, op);
}

/// The order of operations depends on `count` alone, never on the address.
template <class T, class Op>
T reduce_range(const T* data, std::size_t count, Op op) {
  constexpr std::size_t step = lanes<T>;
  Vec<T> first = hn::Set(tag<T>, Op::identity);
  Vec<T> second = first;
  Vec<T> third = first;
  Vec<T> fourth = first;
  // A quarter each: one core's prefetchers draw more from four streams than from one.
  const std::size_t quarter = count / (4 * step) * step;
  for (std::size_t i = 0; i < quarter; i += step) {
    first = combine(op, first, hn::LoadU(tag<T>, data + i));
    second = combine(op, second, hn::LoadU(tag<T>, data + i + quarter));
    third = combine(op, third, hn::LoadU(tag<T>, data + i + 2 * quarter));
    fourth = combine(op, fourth, hn::LoadU(tag<T>, data + i + 3 * quarter));
  }
  const T total =
      reduce_lanes<T>(combine(op, combine(op, first, second), combine(op, third, fourth)), op);
  return std::accumulate(data + 4 * quarter, data + count, total, op);
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
