// One thread's compaction. Highway includes this once for each instruction set.

#if defined(PEAKLINE_KERNELS_COMPACT_PACK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEAKLINE_KERNELS_COMPACT_PACK_INL
#undef PEAKLINE_KERNELS_COMPACT_PACK_INL
#else
#define PEAKLINE_KERNELS_COMPACT_PACK_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "kernels/compact/compact.hpp"
#include "kernels/cpu/pack_lanes_inl.hpp"
#include "kernels/cpu/vector_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {

template <class T>
struct ByFlags {
  const std::uint8_t* flags;

  [[nodiscard]] HWY_INLINE unsigned kept_lanes(std::size_t at) const {
    const hn::Rebind<std::uint8_t, PackTag<T>> d;
    return bits_of(d, hn::Eq(hn::LoadU(d, flags + at), hn::Zero(d))) ^ all_pack_lanes<T>;
  }
  [[nodiscard]] bool keeps(std::size_t at) const { return flags[at] != 0; }
};

template <class T>
struct ByRun {
  const T* input;
  KeptRun<T> run;

  [[nodiscard]] HWY_INLINE unsigned kept_lanes(std::size_t at) const {
    const PackTag<T> d;
    const hn::RebindToSigned<PackTag<T>> as_signed;
    auto keys = hn::LoadU(d, input + at);
    if constexpr (sizeof(T) >= 4) {
      const auto signs = hn::BitCast(d, hn::BroadcastSignBit(hn::BitCast(as_signed, keys)));
      keys = hn::Xor(keys, hn::And(signs, hn::Set(d, run.magnitude)));
    }
    // With both sign bits flipped, a signed comparison gives the unsigned one's answer.
    const auto distances = hn::Sub(keys, hn::Set(d, static_cast<T>(run.first ^ sign_bit<T>)));
    const auto extent = hn::Set(d, static_cast<T>(run.extent ^ sign_bit<T>));
    const auto outside = hn::Gt(hn::BitCast(as_signed, distances), hn::BitCast(as_signed, extent));
    return bits_of(as_signed, outside) ^ (run.keeps_outside ? 0 : all_pack_lanes<T>);
  }
  [[nodiscard]] bool keeps(std::size_t at) const { return run(input[at]); }
};

/// A copy that advances a little between the steps of other work, so that memory is read and
/// written at once.
class Drain {
 public:
  static constexpr std::size_t line_bytes = 64;

  Drain() = default;

  /// Only a streamed copy is spread out: it writes whole lines without reading them in.
  Drain(const std::uint8_t* from, std::uint8_t* to, std::size_t bytes, bool is_streamed)
      : from_(from), to_(to), left_(bytes) {
    copy(is_streamed ? std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % line_bytes) : bytes);
  }

  [[nodiscard]] std::size_t lines_left() const { return left_ / line_bytes; }

  HWY_INLINE void stream_lines(std::size_t lines) {
    const std::size_t bytes = std::min(lines, lines_left()) * line_bytes;
    const std::uint8_t* from = from_;
    std::uint8_t* to = to_;
    for (std::size_t i = 0; i < bytes; i += lanes<std::uint8_t>) {
      hn::Stream(hn::LoadU(tag<std::uint8_t>, from + i), tag<std::uint8_t>, to + i);
    }
    advance(bytes);
  }

  void finish() {
    stream_lines(lines_left());
    copy(left_);
  }

 private:
  void copy(std::size_t bytes) {
    std::copy_n(from_, bytes, to_);
    advance(bytes);
  }

  HWY_INLINE void advance(std::size_t bytes) {
    from_ += bytes;
    to_ += bytes;
    left_ -= bytes;
  }

  const std::uint8_t* from_ = nullptr;
  std::uint8_t* to_ = nullptr;
  std::size_t left_ = 0;
};

/// Returns how many elements it kept. It may write anything to the rest of `count` places.
template <class T, class Choice>
HWY_NOINLINE std::size_t pack(const T* from, std::size_t count, Choice choice, T* to,
                              Drain& drain) {
  constexpr std::size_t line = Drain::line_bytes / sizeof(T);
  constexpr std::size_t round = 8 * line;
  constexpr std::size_t ahead = 32 * line;
  const std::size_t lines_a_round = drain.lines_left() / (count / round + 1) + 1;
  std::size_t kept = 0;
  std::size_t at = 0;
  while (at + round <= count) {
    drain.stream_lines(lines_a_round);
    for (const std::size_t end = at + round; at < end;) {
      hwy::Prefetch(from + std::min(at + ahead, count));
      for (std::size_t step = 0; step < line / pack_lanes<T>; ++step, at += pack_lanes<T>) {
        const unsigned chosen = choice.kept_lanes(at);
        hn::StoreU(pack_lanes_of<T>(hn::LoadU(PackTag<T>(), from + at), chosen), PackTag<T>(),
                   to + kept);
        kept += hwy::PopCount(chosen);
      }
    }
  }
  for (; at < count; ++at) {
    to[kept] = from[at];
    kept += choice.keeps(at) ? 1U : 0U;
  }
  return kept;
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
