#include "kernels/sort/cpu_codes.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sort/cpu_codes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/pack_lanes_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {
namespace {

template <class Bits>
HWY_NOINLINE void encode(KeyCode<Bits> code, std::span<const Bits> keys, Bits* output) {
  for (std::size_t i = 0; i < keys.size(); ++i) {
    output[i] = code.encode(keys[i]);
  }
}

template <class Bits>
void decode(KeyCode<Bits> code, std::span<Bits> codes) {
  for (Bits& own : codes) {
    own = code.decode(own);
  }
}

template <class Bits>
std::size_t count_lows(KeyCode<Bits> code, std::span<const Bits> keys, Bits pivot) {
  std::size_t lows = 0;
  for (const Bits key : keys) {
    lows += code.encode(key) <= pivot ? 1U : 0U;
  }
  return lows;
}

/// Writes nothing past `room`, where another thread's keys lie.
template <class Bits>
HWY_INLINE void append(hn::Vec<PackTag<Bits>> keys, unsigned chosen, std::span<Bits>& room) {
  const auto packed = pack_lanes_of<Bits>(keys, chosen);
  const std::size_t count = hwy::PopCount(chosen);
  if (room.size() >= pack_lanes<Bits>) [[likely]] {
    hn::StoreU(packed, PackTag<Bits>(), room.data());
  } else {
    Bits spare[pack_lanes<Bits>];
    hn::StoreU(packed, PackTag<Bits>(), spare);
    std::copy_n(spare, count, room.data());
  }
  room = room.subspan(count);
}

template <class Bits>
void split(KeyCode<Bits> code, std::span<const Bits> keys, Bits pivot, std::span<Bits> lows,
           std::span<Bits> highs) {
  constexpr std::size_t chunk = 256;
  const PackTag<Bits> d;
  for (Bits codes[chunk]; keys.size() >= chunk; keys = keys.subspan(chunk)) {
    encode(code, keys.first(chunk), codes);
    for (std::size_t i = 0; i < chunk; i += pack_lanes<Bits>) {
      const unsigned high = bits_of(d, hn::Gt(hn::LoadU(d, codes + i), hn::Set(d, pivot)));
      const auto own = hn::LoadU(d, keys.data() + i);
      append(own, high ^ all_pack_lanes<Bits>, lows);
      append(own, high, highs);
    }
  }
  std::partition_copy(keys.begin(), keys.end(), lows.begin(), highs.begin(),
                      [&](Bits key) { return code.encode(key) <= pivot; });
}

template <class Bits>
constexpr CodeLoops<Bits> loops_on_target{encode<Bits>, decode<Bits>, count_lows<Bits>,
                                          split<Bits>};

}  // namespace

CodeLoops<std::uint32_t> code_loops_32() { return loops_on_target<std::uint32_t>; }
CodeLoops<std::uint64_t> code_loops_64() { return loops_on_target<std::uint64_t>; }

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::detail {

HWY_EXPORT(code_loops_32);
HWY_EXPORT(code_loops_64);

CodeLoops<std::uint32_t> code_loops(KeyCode<std::uint32_t> /*width*/) {
  return HWY_DYNAMIC_DISPATCH(code_loops_32)();
}

CodeLoops<std::uint64_t> code_loops(KeyCode<std::uint64_t> /*width*/) {
  return HWY_DYNAMIC_DISPATCH(code_loops_64)();
}

}  // namespace peakline::detail
#endif
