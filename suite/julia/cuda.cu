#include <peakline/cuda/runtime.cuh>
#include <peakline/detail/lanes/cuda.cuh>

#include "julia/julia.hpp"

namespace peakline::suite {
namespace {

using namespace detail::one_lane;

PEAKLINE_INLINE Real inverse_root(Real x) { return rsqrtf(x); }
PEAKLINE_INLINE Real logarithm(Real x) { return __logf(x); }
PEAKLINE_INLINE Real quotient(Real a, Real b) { return __fdividef(a, b); }
PEAKLINE_INLINE Real round_down(Real x) { return floorf(x); }

// clang-format off
#include "julia/scene.inl"
#include "julia/march.inl"
#include "julia/draw.inl"
// clang-format on

__global__ void __launch_bounds__(Frame::tile_pixels)
    draw_tiles(uint32_t width, uint32_t height, float* picture) {
  draw_pixels(blockIdx.x * Frame::tile_width, blockIdx.y * Frame::tile_height, threadIdx.x, width,
              height, picture);
}

}  // namespace

void draw_julia_cuda(Stream& stream, const Frame& frame) {
  const dim3 tiles(frame.tiles_across(), frame.tiles_down());
  draw_tiles<<<tiles, Frame::tile_pixels, 0, cu::handle(stream)>>>(frame.width, frame.height,
                                                                   frame.channels.data());
  cu::check_launch("julia");
}

}  // namespace peakline::suite
