// Packs some of a vector's lanes together. Highway includes this once for each instruction set.

#if defined(PEAKLINE_KERNELS_CPU_PACK_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEAKLINE_KERNELS_CPU_PACK_LANES_INL
#undef PEAKLINE_KERNELS_CPU_PACK_LANES_INL
#else
#define PEAKLINE_KERNELS_CPU_PACK_LANES_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "kernels/cpu/vector_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {

/// Few enough lanes for a table to hold the shuffle of every choice of them in 8 KiB.
template <class T>
using PackTag = hn::CappedTag<T, std::min<std::size_t>(8, 32 / sizeof(T))>;

template <class T>
inline constexpr std::size_t pack_lanes = hn::MaxLanes(PackTag<T>());

template <class T>
inline constexpr unsigned all_pack_lanes = (1U << pack_lanes<T>)-1;

template <class D>
HWY_INLINE unsigned bits_of(D d, hn::Mask<D> mask) {
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(d, mask, bits.data());
  return bits[0];
}

/// Moves the lanes that `kept` marks to the front. Highway 1.0's Compress takes no bytes.
template <class T>
HWY_INLINE hn::Vec<PackTag<T>> pack_lanes_of(hn::Vec<PackTag<T>> vector, unsigned kept) {
  alignas(32) static constexpr auto shuffles = [] {
    std::array<std::array<hwy::MakeSigned<T>, pack_lanes<T>>, all_pack_lanes<T> + 1> made{};
    for (unsigned choice = 0; choice < made.size(); ++choice) {
      for (unsigned rest = choice, place = 0; rest != 0; rest &= rest - 1, ++place) {
        made[choice][place] = shuffle_index<T>(std::countr_zero(rest));
      }
    }
    return made;
  }();
  return shuffle(PackTag<T>(), vector, shuffles[kept].data());
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
