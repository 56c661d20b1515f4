#pragma once

// A warp fires 32 rays that run close together. They walk the four-wide tree once, as a beam that
// holds them all, with a lane for each child of eight nodes. Every ray then tests the triangles
// that the beam met, nearest first.

#include <peakline/cuda/warp.cuh>

#include "geometry/queries/batch.hpp"
#include "geometry/queries/beam_side.hpp"
#include "geometry/queries/lanes.cuh"

namespace peakline::detail::rays {

/// A `WarpBeam`'s shared memory.
struct BeamLists {
  uint32_t nodes[96];
  Pending leaves[2 * cu::warp_size];
};

template <class Rays>
class WarpBeam {
  using Line = Rays::Line;

 public:
  __device__ WarpBeam(const SceneView& scene, BeamLists& lists) : scene_(scene), lists_(lists) {}

  /// For the whole warp. Gives up if the rays lie too far apart, or one is not valid.
  __device__ bool fire(int32_t volume, const Ray& ray, const Filter& filter, bool any_will_do,
                       Hit& hit) {
    const uint32_t root = Rays::root_of(&scene_, volume);
    const Line line = Rays::make_line(&scene_, ray);
    const Vec3 origin = Rays::in_frame(&scene_, ray.origin);
    const uint32_t heading =
        line.near_planes[0] | line.near_planes[1] << 8U | line.near_planes[2] << 16U;
    const uint32_t differences =
        (root ^ cu::shuffle(root, 0)) | (heading ^ cu::shuffle(heading, 0));
    if (!__all_sync(cu::all_lanes, differences == 0 && Rays::can_fire(root, ray, filter.limit) &&
                                       Rays::float_margin(origin) <= widest_beam_margin)) {
      return false;
    }
    aim(line, origin);
    hit = {filter.limit, 0, no_triangle};
    update_limit(hit, any_will_do);
    if (lane_ == 0) {
      lists_.nodes[0] = root;
    }
    for (nodes_ = 1; nodes_ + leaves_ != 0;) {
      __syncwarp();
      if (nodes_ != 0 && leaves_ <= cu::warp_size) {
        enter_nodes();
      } else {
        test_leaves(line, filter, any_will_do, hit);
      }
      if (steps_ > most_steps || nodes_ + cu::warp_size > std::size(lists_.nodes)) {
        return false;
      }
    }
    hit = Rays::finish_hit(&scene_, hit);
    return true;
  }

 private:
  static constexpr uint32_t width = 4;
  static constexpr uint32_t most_steps = 64;  ///< beyond which the rays are faster on their own

  [[nodiscard]] static __device__ int least(int value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_min_sync(cu::all_lanes, value);
#else
    return cu::warp_reduce(value, [](int a, int b) { return min(a, b); });
#endif
  }

  [[nodiscard]] static __device__ float least(float value) {
    const auto in_order = [](int bits) { return bits ^ (bits >> 31 & INT32_MAX); };
    return __int_as_float(in_order(least(in_order(__float_as_int(value)))));
  }

  [[nodiscard]] static __device__ float most(float value) { return -least(-value); }

  __device__ void aim(const Line& line, const Vec3& origin) {
    const float margin = Rays::float_margin(origin);
    for (int index = 0; index < 3; ++index) {
      const auto start = static_cast<float>(Rays::along(origin, line.axes[index]));
      sides_[index] =
          BeamSide::around(line.near_planes[index], least(line.inverse[index]),
                           most(line.inverse[index]), least(start - margin), most(start + margin));
    }
  }

  __device__ void update_limit(const Hit& hit, bool any_will_do) {
    const bool is_done = any_will_do && hit.triangle != no_triangle;
    limit_ = most(is_done ? -1 : static_cast<float>(hit.distance * scene_.scale));
  }

  __device__ void enter_nodes() {
    const uint32_t taken = min(nodes_, cu::warp_size / width);
    nodes_ -= taken;
    ++steps_;
    Pending met{no_child, 0};
    if (lane_ / width < taken) {
      const Node* node = scene_.nodes + lists_.nodes[nodes_ + lane_ / width];
      const float* planes = reinterpret_cast<const float*>(node->planes) + lane_ % width;
      const uint32_t child = __ldg(node->children + lane_ % width);
      float exit = limit_;
      for (const BeamSide& side : sides_) {
        met.nearest = fmax(met.nearest, fma(__ldg(planes + std::size_t{side.near_plane} * width),
                                            side.near_inverse, side.near_offset));
        exit = fmin(exit, fma(__ldg(planes + std::size_t{side.near_plane ^ 1U} * width),
                              side.far_inverse, side.far_offset));
      }
      met.child = met.nearest <= exit ? child : no_child;
    }
    const bool is_node = met.child < leaf_bit;
    const bool is_leaf = !is_node && met.child != no_child;
    const uint32_t nodes = lanes_where(is_node);
    const uint32_t leaves = lanes_where(is_leaf);
    __syncwarp();
    if (is_node) {
      lists_.nodes[nodes_ + rank_in(nodes)] = met.child;
    }
    if (is_leaf) {
      lists_.leaves[leaves_ + rank_in(leaves)] = met;
    }
    nodes_ += __popc(nodes);
    leaves_ += __popc(leaves);
  }

  __device__ void test_leaves(const Line& line, const Filter& filter, bool any_will_do, Hit& hit) {
    const uint32_t taken = min(leaves_, cu::warp_size);
    leaves_ -= taken;
    const Pending mine = lists_.leaves[leaves_ + lane_ % taken];
    // Distances sort as integers, with the lane in their last bits.
    constexpr int lane_bits = cu::warp_size - 1;
    int key = lane_ < taken ? (__float_as_int(mine.nearest) & (INT32_MAX - lane_bits)) |
                                  static_cast<int>(lane_)
                            : INT32_MAX;
    for (int next = least(key); __int_as_float(next & ~lane_bits) <= limit_; next = least(key)) {
      ++steps_;
      key = key == next ? INT32_MAX : key;  // as a float NaN, which ends the loop
      const uint32_t leaf = cu::shuffle(mine.child, static_cast<unsigned>(next & lane_bits));
      if (__any_sync(cu::all_lanes, Rays::improve_hit(&scene_, &line, &filter, leaf, &hit))) {
        update_limit(hit, any_will_do);
      }
    }
  }

  const SceneView& scene_;
  BeamLists& lists_;
  uint32_t lane_ = cu::lane_index();

  // The same in every lane.
  BeamSide sides_[3]{};
  float limit_ = 0;
  uint32_t nodes_ = 0;
  uint32_t leaves_ = 0;
  uint32_t steps_ = 0;
};

}  // namespace peakline::detail::rays
