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
#include <cstdint>
#include <numeric>
#include <type_traits>

#include <peakline/detail/operators.hpp>
#include "kernels/bits.hpp"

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

template <class D, class Op>
HWY_INLINE hn::TFromD<D> reduce_lanes(D d, hn::Vec<D> vector, Op op) {
  std::array<hn::TFromD<D>, hn::MaxLanes(D())> items{};
  hn::StoreU(vector, d, items.data());
  return std::accumulate(items.begin(), items.end(), Op::identity, op);
}

/// A vector of the elements at `from`, each converted to the lanes' type as `static_cast` would.
template <class D, class T>
HWY_INLINE hn::Vec<D> load_widened(D d, const T* from) {
  using Lane = hn::TFromD<D>;
  const hn::Rebind<T, D> narrow;
  if constexpr (std::is_same_v<T, Lane>) {
    return hn::LoadU(d, from);
  } else if constexpr (std::is_floating_point_v<T>) {
    return hn::PromoteTo(d, hn::LoadU(narrow, from));
  } else {
    const hn::Rebind<std::conditional_t<std::is_signed_v<T>, hwy::MakeSigned<Lane>, Lane>, D> wide;
    if constexpr (sizeof(Lane) == 8 && sizeof(T) < 4) {  // Highway has no single step
      const hn::Rebind<std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t>, D>
          half;
      return hn::BitCast(d, hn::PromoteTo(wide, hn::PromoteTo(half, hn::LoadU(narrow, from))));
    } else {
      return hn::BitCast(d, hn::PromoteTo(wide, hn::LoadU(narrow, from)));
    }
  }
}

/// What `shuffle` takes to fetch `lane`: lanes of 16 bits move as two bytes.
template <class T>
constexpr hwy::MakeSigned<T> shuffle_index(int lane) {
  return static_cast<hwy::MakeSigned<T>>(sizeof(T) == 2 ? 0x0100 + 0x0202 * lane : lane);
}

/// A vector with lanes of under 32 bits must have at most 16 bytes.
template <class D>
HWY_INLINE hn::Vec<D> shuffle(D d, hn::Vec<D> vector,
                              const hwy::MakeSigned<hn::TFromD<D>>* indices) {
  if constexpr (sizeof(hn::TFromD<D>) < 4) {
    return hn::BitCast(d,
                       hn::TableLookupBytes(vector, hn::LoadU(hn::RebindToSigned<D>(), indices)));
  } else {
    return hn::TableLookupLanes(vector, hn::SetTableIndices(d, indices));
  }
}

template <class T>
HWY_INLINE Vec<T> load_reordered(const T* from, Reorder<T> reorder) {
  return hn::Xor(hn::LoadU(tag<T>, from),
                 hn::BitCast(tag<T>, hn::Set(tag<BitsOf<T>>, reorder.flip)));
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
