#include <atomic>
#include <peakline/cpu.hpp>

#include "julia/julia.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "julia/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// It must follow highway.h.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace peakline::suite::HWY_NAMESPACE {
namespace {

#include <peakline/detail/lanes/cpu.inl>

PEAKLINE_INLINE Real inverse_root(Real x) {
  return 1.0F / from_highway<Real>(hn::Sqrt(to_highway<float>(x)));
}

PEAKLINE_INLINE Real logarithm(Real x) {
  return from_highway<Real>(hn::Log(hn::ScalableTag<float>(), to_highway<float>(x)));
}

PEAKLINE_INLINE Real quotient(Real a, Real b) { return a / b; }

PEAKLINE_INLINE Real round_down(Real x) {
  return from_highway<Real>(hn::Floor(to_highway<float>(x)));
}

// clang-format off
#include "julia/scene.inl"
#include "julia/march.inl"
#include "julia/draw.inl"
// clang-format on

}  // namespace

void draw_strip(const Frame& frame, uint32_t top) {
  float* const picture = frame.channels.data();
  for (uint32_t left = 0; left < frame.width; left += Frame::tile_width) {
    for (uint32_t first = 0; first < Frame::tile_pixels; first += lane_count) {
      draw_pixels(left, top, first, frame.width, frame.height, picture);
    }
  }
}

}  // namespace peakline::suite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::suite {

HWY_EXPORT(draw_strip);

// Strips through the set take far longer than the rest, so each goes to whichever thread is free.
void draw_julia_cpu(const Frame& frame) {
  std::atomic<std::uint32_t> next_top = 0;
  cpu::parallel_for(cpu::thread_count(), [&](std::size_t /*first*/, std::size_t /*last*/) {
    for (std::uint32_t top = 0; (top = next_top.fetch_add(Frame::tile_height)) < frame.height;) {
      HWY_DYNAMIC_DISPATCH(draw_strip)(frame, top);
    }
  });
}

}  // namespace peakline::suite
#endif
