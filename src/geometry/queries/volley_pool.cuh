#pragma once

#include "geometry/queries/half_boxes.cuh"
#include "geometry/queries/lanes.cuh"

namespace peakline::detail::rays {

/// A `WarpVolley`'s shared memory. It is kept small, since L1 gets what is left and holds the
/// trees.
///
/// A ray has a seat from when it is made ready until its answer is stored. Half of the seats are
/// with the lanes, and half with the starts.
template <class Rays>
struct VolleyPool {
  using Line = Rays::Line;
  using Real = std::remove_extent_t<decltype(Line::origin)>;

  static constexpr uint32_t seats = 2 * cu::warp_size;
  static constexpr uint32_t no_ray = (1U << 30U) - 1;
  static constexpr uint32_t fewest_to_test = 21;
  static constexpr uint32_t queue_capacity = fewest_to_test - 1 + 2 * cu::warp_size;

  /// What the triangle test takes from a `Line`.
  struct alignas(16) Shear {
    Real origin[3];
    Real shear[2];
    double stretch;
  };

  struct Tag {
    uint32_t ray : 30;  ///< in the piece
    uint32_t last_axis : 2;
  };

  /// The nearest hit so far.
  struct alignas(16) Record {
    double distance;
    uint32_t triangle;
    Tag tag;
  };

  struct alignas(16) Start {
    Slabs slabs;
    Group root;
  };

  struct alignas(8) QueuedLeaf {
    uint32_t index;  ///< into `WideView::leaves`
    uint32_t seat;
  };

  Shear shears[seats];
  Record records[seats];
  Start starts[cu::warp_size];
  QueuedLeaf queue[queue_capacity];
  uint8_t seats_of_starts[cu::warp_size];

  /// Fills the start at `place`, and the seat that it has.
  __device__ void seat_ray(const SceneView& scene, uint32_t place, uint32_t index, const Ray& ray,
                           Group root, double limit) {
    const Line line = Rays::make_line(&scene, ray);
    const uint32_t seat = seats_of_starts[place];
    shears[seat] = {{line.origin[0], line.origin[1], line.origin[2]},
                    {line.shear[0], line.shear[1]},
                    line.stretch};
    records[seat] = {limit, no_triangle, {index, line.axes[2]}};
    starts[place] = {Slabs::of(line, Rays::box_margin(Rays::in_frame(&scene, ray.origin))), root};
  }

  /// Without the parts for boxes.
  [[nodiscard]] __device__ Line line_of(uint32_t seat) const {
    const Shear part = shears[seat];
    Line line{.origin = {part.origin[0], part.origin[1], part.origin[2]},
              .shear = {part.shear[0], part.shear[1]},
              .stretch = part.stretch};
    Rays::rotate_axes(&line, records[seat].tag.last_axis);
    return line;
  }

  /// For the whole warp. Lanes with a hit for the same seat take turns.
  __device__ void keep_nearest(uint32_t seat, const Hit& hit) {
    const bool has_hit = hit.triangle != no_triangle;
    const uint32_t rivals = __match_any_sync(cu::all_lanes, has_hit ? seat : seats);
    const int my_turn = has_hit ? static_cast<int>(rank_in(rivals)) : -1;
    for (int turn = 0; lanes_where(my_turn >= turn) != 0; ++turn) {
      __syncwarp();
      if (my_turn == turn && Rays::is_before(hit.distance, hit.triangle, records[seat].distance,
                                             records[seat].triangle)) {
        records[seat].distance = hit.distance;
        records[seat].triangle = hit.triangle;
      }
    }
    __syncwarp();
  }
};

}  // namespace peakline::detail::rays
