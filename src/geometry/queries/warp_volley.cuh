#pragma once

// One warp fires a run of rays through the wide trees, and keeps its lanes busy whatever the rays'
// order. It makes 32 rays ready at a time, and a lane whose walk ends takes the next of them.
// Leaves go to a queue, whose triangles all lanes test together while the walks go on.

#include <peakline/cuda/detail/instructions.cuh>
#include <peakline/cuda/warp.cuh>

#include "geometry/queries/batch.hpp"
#include "geometry/queries/half_boxes.cuh"
#include "geometry/queries/volley_pool.cuh"

namespace peakline::detail::rays {

/// A piece of a batch.
struct FireJob {
  SceneView scene;
  WideView trees;
  Batch batch;
  int query;  ///< fire or occluded
  std::size_t first;

  /// No group waits for the root, nor for a node of the last level.
  [[nodiscard]] constexpr uint32_t stack_words() const {
    return (std::max(trees.depth, 2U) - 2) * cu::warp_size;
  }
};

template <class Rays>
class WarpVolley {
  using Pool = VolleyPool<Rays>;
  static constexpr int fewest_to_refill = 6;

 public:
  /// For the piece's rays from `begin`, a multiple of 32, to `end`. `stacks` is shared memory.
  __device__ WarpVolley(const FireJob& job, Pool& pool, Group* stacks, uint32_t begin, uint32_t end)
      : job_(job), pool_(pool), stacks_(stacks), end_(end), readied_(begin), started_(begin) {}

  __device__ void fire_all() {
    pool_.seats_of_starts[lane_] = static_cast<uint8_t>(cu::warp_size + lane_);
    pool_.records[lane_].tag = {Pool::no_ray, 0};
    pool_.records[cu::warp_size + lane_].tag = {Pool::no_ray, 0};
    for (uint32_t idle = cu::all_lanes;; idle = walk()) {
      const bool must_refill = __popc(idle) >= fewest_to_refill;
      // The seats that were handed back can be used again once none of their leaves is queued.
      const bool is_out_of_starts =
          must_refill && started_ == readied_ && (readied_ < end_ || idle == cu::all_lanes);
      while (queued_ >= (is_out_of_starts ? 1 : Pool::fewest_to_test)) {
        test_leaves();
      }
      if (is_out_of_starts) {
        __syncwarp();
        store_answer(pool_.seats_of_starts[lane_]);
        if (readied_ == end_) {
          store_answer(seat_);
          return;
        }
        make_rays_ready();
      }
      if (must_refill) {
        start_walks(idle);
      }
    }
  }

 private:
  /// Goes on until there is other work to do. Returns the lanes whose walks have ended.
  __device__ uint32_t walk() {
    uint32_t idle = 0;
    do {
      if (has_members(group_) && leaves_ == 0) {
        enter_node();
      }
      queue_leaves();
      idle = lanes_where(!has_members(group_) && leaves_ == 0);
    } while (__popc(idle) < fewest_to_refill && queued_ < Pool::fewest_to_test);
    return idle;
  }

  __device__ void store_answer(uint32_t seat) const {
    if (const auto record = pool_.records[seat]; record.tag.ray != Pool::no_ray) {
      const Hit hit{record.distance, 0, record.triangle};
      Rays::store_hit(job_.query, &job_.batch, job_.first + record.tag.ray,
                      isnan(hit.distance) ? hit : Rays::finish_hit(&job_.scene, hit));
    }
  }

  __device__ void make_rays_ready() {
    const Ray* rays = reinterpret_cast<const Ray*>(job_.batch.inputs) + job_.first;
    const uint32_t index = readied_ + lane_;
    pool_.records[pool_.seats_of_starts[lane_]].tag = {Pool::no_ray, 0};
    if (index < end_) {
      const Ray ray = rays[index];
      if (index + cu::warp_size < end_) {
        asm volatile("prefetch.global.L2 [%0];" ::"l"(rays + index + cu::warp_size));
      }
      const uint32_t root =
          Rays::root_of(&job_.scene, Rays::volume_of(&job_.batch, job_.first + index));
      const double limit = Rays::filter_of(&job_.batch, job_.first + index).limit;
      const bool can_fire = Rays::can_fire(root, ray, limit);
      pool_.seat_ray(job_.scene, lane_, index, ray, can_fire ? group_of(root) : 0,
                     can_fire ? limit : NAN);
    }
    readied_ = min(readied_ + cu::warp_size, end_);
    __syncwarp();
  }

  /// Each idle lane that gets a start leaves its old seat there.
  __device__ void start_walks(uint32_t idle) {
    if (const uint32_t next = started_ + rank_in(idle);
        (idle >> lane_ & 1U) != 0 && next < readied_) {
      const uint32_t place = next % cu::warp_size;
      const auto start = pool_.starts[place];
      const uint32_t seat = pool_.seats_of_starts[place];
      pool_.seats_of_starts[place] = static_cast<uint8_t>(seat_);
      seat_ = seat;
      group_ = start.root;
      line_.aim(start.slabs);
      read_limit();
    }
    started_ = min(started_ + __popc(idle), readied_);
  }

  __device__ void read_limit() {
    limit_ = static_cast<float>(pool_.records[seat_].distance * job_.scene.scale);
  }

  __device__ void enter_node() {
    const uint32_t slot = line_.nearest_slot(group_);
    const Group rest = group_ ^ 1U << slot;
    node_ = first_node_of(group_) + slot;
    Group children = 0;
    const uint32_t met = line_.meet(job_.trees.nodes, node_, limit_, children);
    const bool descends = (met & children) != 0;
    leaves_ = met & ~children;
    group_ = descends ? children & (met | ~group_members) : rest;
    if (descends && has_members(rest)) {
      stacks_[top_] = rest;
      top_ += cu::warp_size;
    }
    if (!has_members(group_) && top_ >= cu::warp_size) {
      top_ -= cu::warp_size;
      group_ = stacks_[top_];
    }
  }

  /// Up to two from each lane; one with more waits a step.
  __device__ void queue_leaves() {
    const uint32_t others = leaves_ & (leaves_ - 1);
    const uint32_t left = others & (others - 1);
    const uint32_t with_one = lanes_where(leaves_ != 0);
    const uint32_t with_two = lanes_where(others != 0);
    auto* places = pool_.queue + queued_ + rank_in(with_one) + rank_in(with_two);
    if (leaves_ != 0) {
      places[0] = {node_ * wide_slots + highest_bit(leaves_ ^ others), seat_};
    }
    if (others != 0) {
      places[1] = {node_ * wide_slots + highest_bit(others ^ left), seat_};
    }
    leaves_ = left;
    queued_ += __popc(with_one) + __popc(with_two);
  }

  __device__ void test_leaves() {
    __syncwarp();
    const uint32_t taken = min(queued_, cu::warp_size);
    queued_ -= taken;
    uint32_t seat = 0;
    uint32_t leaf = no_child;
    if (lane_ < taken) {
      const auto queued = pool_.queue[queued_ + lane_];
      seat = queued.seat;
      leaf = __ldg(job_.trees.leaves + queued.index);
    }
    Hit hit{INFINITY, 0, no_triangle};
    if (leaf != no_child) {
      const auto line = pool_.line_of(seat);
      const Filter filter = Rays::filter_of(&job_.batch, job_.first + pool_.records[seat].tag.ray);
      Rays::improve_hit(&job_.scene, &line, &filter, leaf, &hit);
    }
    pool_.keep_nearest(seat, hit);
    read_limit();
    if (job_.query == query_occluded && pool_.records[seat_].triangle != no_triangle) {
      group_ = leaves_ = 0;
      top_ = lane_;
    }
  }

  const FireJob& job_;
  Pool& pool_;
  Group* stacks_;  ///< a word for each lane at each level
  uint32_t lane_ = cu::lane_index();

  // Rays of the piece, and the queue's length: the same in every lane.
  uint32_t end_;
  uint32_t readied_;
  uint32_t started_;
  uint32_t queued_ = 0;

  // This lane's walk.
  HalfLine line_;
  float limit_ = 0;
  uint32_t seat_ = lane_;
  Group group_ = 0;
  uint32_t top_ = lane_;  ///< its next free word of `stacks_`
  uint32_t node_ = 0;
  uint32_t leaves_ = 0;  ///< a bit for each of `node_`'s that is yet to be queued
};

}  // namespace peakline::detail::rays
