// The Julia kernel with one constant of its scene changed, which the check must notice.

#include <hwy/highway.h>

#include <cmath>

#include "julia/julia.hpp"

namespace {

#include <peakline/detail/lanes/cpu.inl>

template <class Function>
Real in_each_lane(Real x, const Function& function) {
  for (int lane = 0; lane < lane_count; ++lane) {
    x[lane] = function(x[lane]);
  }
  return x;
}

Real inverse_root(Real x) { return 1.0F / in_each_lane(x, sqrtf); }
Real logarithm(Real x) { return in_each_lane(x, logf); }
Real quotient(Real a, Real b) { return a / b; }
Real round_down(Real x) { return in_each_lane(x, floorf); }

#include "julia/scene.inl"
// It must follow the scene.
#include "julia/march.inl"

namespace right {
#include "julia/draw.inl"
}

namespace without_shadows {
constexpr float shadow_ray_lift = 100;
#include "julia/draw.inl"  // NOLINT(readability-duplicate-include)
}  // namespace without_shadows

namespace with_8_iterations {
constexpr int julia_iterations = 8;
// clang-format off
#include "julia/march.inl"  // NOLINT(readability-duplicate-include)
#include "julia/draw.inl"  // NOLINT(readability-duplicate-include)
// clang-format on
}  // namespace with_8_iterations

}  // namespace

void peakline_register(peakline::Registry& registry) {
  using peakline::suite::Frame;
  const auto draws = [&](const char* name, decltype(right::draw_pixels)* draw, uint32_t left_out) {
    registry.implement<peakline::suite::Julia>(
        {.name = name, .backend = peakline::Backend::cpu, .role = peakline::Role::peer},
        [=](auto& job, peakline::Stream&) {
          const Frame& frame = job.frame;
          for (uint32_t top = 0; top < frame.height; top += Frame::tile_height) {
            for (uint32_t left = 0; left < frame.width; left += Frame::tile_width) {
              for (uint32_t first = 0; first < Frame::tile_pixels; first += lane_count) {
                draw(left, top, first, frame.width, frame.height - left_out, frame.channels.data());
              }
            }
          }
        });
  };
  draws("is_right", right::draw_pixels, 0);
  draws("leaves_a_row_out", right::draw_pixels, 1);
  draws("has_no_shadows", without_shadows::draw_pixels, 0);
  draws("iterates_8_times", with_8_iterations::draw_pixels, 0);
}
