// Keeps memory busy while a thread computes.
// Highway includes this once for each instruction set.

#if defined(PEAKLINE_KERNELS_FFT_CPU_CONVEYOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PEAKLINE_KERNELS_FFT_CPU_CONVEYOR_INL
#undef PEAKLINE_KERNELS_FFT_CPU_CONVEYOR_INL
#else
#define PEAKLINE_KERNELS_FFT_CPU_CONVEYOR_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "kernels/cpu/vector_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {

/// Prefetches the next piece of input, and streams out the last piece's result, a few lines at each
/// step of the work between them. A burst of either would stall the arithmetic behind it.
class Conveyor {
 public:
  static constexpr std::size_t line = 64;

  /// One that moves nothing.
  Conveyor() = default;

  /// Each piece has `bytes`, and `advance` will be told of about `steps`.
  Conveyor(std::size_t bytes, std::size_t steps)
      : end_(bytes - bytes % line), pace_(end_ / steps + 1) {}

  void fetch(const void* upcoming) { upcoming_ = static_cast<const char*>(upcoming); }

  /// Sends `bytes` too. Lines that they only partly fill are written at once.
  void carry(const void* from, void* to, std::size_t bytes) {
    const std::size_t head = std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % line);
    from_ = static_cast<const char*>(from) + head;
    to_ = static_cast<char*>(to) + head;
    end_ = (bytes - head) / line * line;
    if (end_ != bytes) {
      std::memcpy(to, from, head);
      std::memcpy(to_ + end_, from_ + end_, bytes - head - end_);
    }
  }

  HWY_INLINE void advance(std::size_t steps) {
    due_ = std::min(due_ + steps * pace_, end_);
    move_what_is_due();
  }

  HWY_INLINE void finish() {
    due_ = end_;
    move_what_is_due();
  }

 private:
  HWY_INLINE void move_what_is_due() {
    constexpr int into_l2 = 2;
    for (; done_ < due_; done_ += line) {
      __builtin_prefetch(upcoming_ + done_, 0, into_l2);
      if (to_ != nullptr) {
        const auto* from = reinterpret_cast<const float*>(from_ + done_);
        auto* to = reinterpret_cast<float*>(to_ + done_);
#pragma GCC unroll 4
        for (std::size_t i = 0; i < line / sizeof(float); i += lanes<float>) {
          hn::Stream(hn::LoadU(tag<float>, from + i), tag<float>, to + i);
        }
      }
    }
  }

  const char* upcoming_ = nullptr;
  const char* from_ = nullptr;
  char* to_ = nullptr;
  std::size_t end_ = 0;
  std::size_t pace_ = 0;  ///< bytes a step
  std::size_t due_ = 0;
  std::size_t done_ = 0;
};

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
