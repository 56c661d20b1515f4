// Fires rays that run close together. They walk the tree once, as a beam that holds them all, and
// only the leaves are tested ray by ray.

/// The places of each byte's set bits. Highway's `CompressStore` copies its table at every call.
constexpr auto set_bits = [] {
  std::array<std::array<std::uint16_t, 8>, 256> places{};
  for (unsigned byte = 0; byte < places.size(); ++byte) {
    for (unsigned left = byte, count = 0; left != 0; left &= left - 1) {
      places[byte][count++] = static_cast<std::uint16_t>(std::countr_zero(left));
    }
  }
  return places;
}();

template <class Real>
class Beam {
  using Rays = Tracer<Real>;

 public:
  static constexpr std::uint32_t most_rays = 64;
  static constexpr std::uint32_t fewest_rays = 4;

  struct Member {
    Rays::Line line;
    Filter filter;
    Hit hit;
    std::size_t index;
  };

  /// `query` is fire or occluded.
  Beam(const SceneView& scene, int query, const Batch& batch)
      : scene_(scene), batch_(batch), query_(query) {}

  [[nodiscard]] std::span<const Member> members() const { return {members_, count_}; }

  /// Starts again with no rays.
  void clear() {
    count_ = 0;
    bounds_ = {};
  }

  /// Refuses a ray that is not valid, starts far off, or differs from the first in its volume or in
  /// the signs of its direction.
  bool add(std::size_t index) {
    const Ray& ray = reinterpret_cast<const Ray*>(batch_.inputs)[index];
    const uint32_t root = Rays::root_of(&scene_, Rays::volume_of(&batch_, index));
    Member& member = members_[count_];
    member.filter = Rays::filter_of(&batch_, index);
    if (!Rays::can_fire(root, ray, member.filter.limit) || (count_ != 0 && root != root_)) {
      return false;
    }
    const auto& line = member.line = Rays::make_line(&scene_, ray);
    uint32_t signs = 0;
    for (std::size_t turn = 0; turn < 3; ++turn) {
      const uint32_t axis = line.axes[turn];
      signs |= (line.near_planes[turn] & 1U) << axis;
      slabs_[axis].inverse[count_] = line.inverse[turn];
      slabs_[axis].near_offset[count_] = line.near_offset[turn];
      slabs_[axis].far_offset[count_] = line.far_offset[turn];
    }
    const Vec3 origin = Rays::in_frame(&scene_, ray.origin);
    const float margin = Rays::float_margin(origin);
    if (margin > widest_beam_margin || (count_ != 0 && signs != signs_)) {
      return false;
    }
    root_ = root;
    signs_ = signs;
    const Float4 start{static_cast<float>(origin.x), static_cast<float>(origin.y),
                       static_cast<float>(origin.z), 0};
    bounds_.add({.low = start - margin, .high = start + margin});
    member.index = index;
    member.hit = {member.filter.limit, 0, no_triangle};
    limits_[count_++] = static_cast<float>(member.filter.limit * scene_.scale);
    return true;
  }

  /// Stores the answers, or gives up if the rays lie too far apart to gain from it.
  bool fire() {
    if (count_ < fewest_rays) {
      return false;
    }
    std::fill_n(limits_ + count_, hn::Lanes(Floats()), -1.0F);
    aim();
    if (!walk()) {
      return false;
    }
    for (const Member& member : members()) {
      Rays::store_hit(query_, &batch_, member.index, Rays::finish_hit(&scene_, member.hit));
    }
    return true;
  }

 private:
  using Floats = hn::CappedTag<float, 8>;
  using Four = Rays::Four;

  static constexpr uint32_t nodes_a_ray = 4;  ///< a beam that enters more is slower than a volley
  static constexpr uint32_t room = most_rays + 8;  ///< for whole vectors
  static constexpr uint32_t most_leaves = 32;

  /// The members' parts of `Line` along one of the model's axes.
  struct Slabs {
    alignas(32) float inverse[room];
    alignas(32) float near_offset[room];
    alignas(32) float far_offset[room];
  };

  void aim() {
    for (uint32_t axis = 0; axis < 3; ++axis) {
      float low = INFINITY;
      float high = -INFINITY;
      for (const float inverse : std::span(slabs_[axis].inverse, count_)) {
        low = inverse < low ? inverse : low;
        high = inverse > high ? inverse : high;
      }
      sides_[axis] = BeamSide::around(2 * axis + (signs_ >> axis & 1U), low, high,
                                      bounds_.low[axis], bounds_.high[axis]);
    }
    forget_pairs();
  }

  HWY_INLINE void forget_pairs() {
    leaf_count_ = 0;
    pair_count_ = 0;
    horizon_ = 0;
    const Floats floats;
    auto farthest = hn::Load(floats, limits_);
    for (std::size_t first = hn::Lanes(floats); first < count_; first += hn::Lanes(floats)) {
      farthest = hn::Max(farthest, hn::Load(floats, limits_ + first));
    }
    limit_ = hn::GetLane(hn::MaxOfLanes(floats, farthest));
  }

  bool walk() {
    Pending stack[stack_capacity + 1];
    uint32_t size = 0;
    stack[size++] = {root_, 0};
    for (uint32_t budget = nodes_a_ray * (count_ + fewest_rays); size != 0;) {
      const Pending next = stack[--size];
      // Triangles wait while they are fetched, until their hits could cut the walk short.
      if (leaf_count_ != 0 && (next.nearest > horizon_ || leaf_count_ + 4 > most_leaves)) {
        test_pairs();
      }
      if (next.nearest <= limit_) {
        if (budget-- == 0) {
          return false;
        }
        enter_node(scene_.nodes[next.child], stack, size);
      }
    }
    test_pairs();
    return true;
  }

  HWY_INLINE void enter_node(const Node& node, Pending* stack, uint32_t& size) {
    const Four four;
    auto entries = hn::Zero(four);
    auto exits = hn::Set(four, limit_);
    for (const BeamSide& side : sides_) {
      const auto near = hn::Load(four, &node.planes[side.near_plane].x);
      const auto far = hn::Load(four, &node.planes[side.near_plane ^ 1U].x);
      entries = hn::Max(
          hn::MulAdd(near, hn::Set(four, side.near_inverse), hn::Set(four, side.near_offset)),
          entries);
      exits = hn::Min(
          hn::MulAdd(far, hn::Set(four, side.far_inverse), hn::Set(four, side.far_offset)), exits);
    }
    alignas(16) float nearest[4];
    alignas(16) float farthest[4];
    hn::Store(entries, four, nearest);
    hn::Store(exits, four, farthest);
    uint8_t met[8];
    hn::StoreMaskBits(four, hn::Le(entries, exits), met);
    const uint32_t bottom = size;
    for (unsigned left = met[0]; left != 0; left &= left - 1) {
      const int slot = std::countr_zero(left);
      const uint32_t child = node.children[slot];
      if (child >= leaf_bit) {
        horizon_ = std::max(horizon_, farthest[slot]);
        pair_with_leaf(node, slot);
        continue;
      }
      __builtin_prefetch(scene_.nodes[child].planes);
      __builtin_prefetch(scene_.nodes[child].children);
      stack[size] = {child, nearest[slot]};
      for (uint32_t place = size++; place > bottom && stack[place - 1].nearest < nearest[slot];
           --place) {
        std::swap(stack[place], stack[place - 1]);
      }
    }
  }

  /// Notes each member that meets the leaf's box.
  HWY_INLINE void pair_with_leaf(const Node& node, int slot) {
    const Floats floats;
    const uint32_t leaf = node.children[slot];
    __builtin_prefetch(Rays::facet_at(&scene_, leaf & index_mask)->axes);
    __builtin_prefetch(Rays::facet_at(&scene_, leaf & index_mask)->axes + 2);
    const auto plane = [&](uint32_t index) HWY_ATTR {
      return hn::Set(floats, reinterpret_cast<const float*>(node.planes + index)[slot]);
    };
    hn::Vec<Floats> near[3];
    hn::Vec<Floats> far[3];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      near[axis] = plane(sides_[axis].near_plane);
      far[axis] = plane(sides_[axis].near_plane ^ 1U);
    }
    std::size_t paired = pair_count_;
    const hn::FixedTag<std::uint16_t, 8> shorts;
    const uint32_t first_pair = leaf_count_ * most_rays;
    for (std::size_t first = 0, count = count_; first < count; first += hn::Lanes(floats)) {
      auto entries = hn::Zero(floats);
      auto exits = hn::Load(floats, limits_ + first);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const Slabs& slabs = slabs_[axis];
        const auto inverse = hn::Load(floats, slabs.inverse + first);
        entries = hn::Max(
            hn::MulAdd(near[axis], inverse, hn::Load(floats, slabs.near_offset + first)), entries);
        exits = hn::Min(hn::MulAdd(far[axis], inverse, hn::Load(floats, slabs.far_offset + first)),
                        exits);
      }
      uint8_t met[8];
      hn::StoreMaskBits(floats, hn::Le(entries, exits), met);
      const auto offset = hn::Set(shorts, static_cast<std::uint16_t>(first_pair + first));
      hn::StoreU(hn::Add(hn::LoadU(shorts, set_bits[met[0]].data()), offset), shorts,
                 pairs_ + paired);
      paired += hwy::PopCount(met[0]);
    }
    pair_count_ = paired;
    leaves_[leaf_count_++] = leaf;
  }

  void test_pairs() {
    std::size_t kept = 0;
    for (const std::uint16_t pair : std::span(pairs_, pair_count_)) {
      pairs_[kept] = pair;
      kept += may_cross(members_[pair % most_rays].line, leaves_[pair / most_rays]) ? 1U : 0U;
    }
    for (const std::uint16_t pair : std::span(pairs_, kept)) {
      Member& member = members_[pair % most_rays];
      if (Rays::improve_hit(&scene_, &member.line, &member.filter, leaves_[pair / most_rays],
                            &member.hit)) {
        limits_[pair % most_rays] =
            query_ == query_occluded ? -1 : static_cast<float>(member.hit.distance * scene_.scale);
      }
    }
    forget_pairs();
  }

  /// The first half of `cross_leaf` without its branch, where a vector holds a triangle's corners.
  [[nodiscard]] HWY_INLINE bool may_cross([[maybe_unused]] const Rays::Line& line,
                                          [[maybe_unused]] uint32_t leaf) const {
    const hn::CappedTag<Real, 4> reals;
    if constexpr (hn::MaxLanes(reals) == 4) {
      const auto* facet = Rays::facet_at(&scene_, leaf & index_mask);
      const auto from_origin = [&](std::size_t index) HWY_ATTR {
        const auto corners =
            hn::LoadU(reals, reinterpret_cast<const Real*>(facet->axes + line.axes[index]));
        return hn::Sub(hn::IfThenElseZero(hn::FirstN(reals, 3), corners),
                       hn::Set(reals, line.origin[index]));
      };
      const auto depth = from_origin(2);
      const auto x = hn::NegMulAdd(hn::Set(reals, line.shear[0]), depth, from_origin(0));
      const auto y = hn::NegMulAdd(hn::Set(reals, line.shear[1]), depth, from_origin(1));
      static constexpr hwy::MakeSigned<Real> next_corners[4]{1, 2, 0, 3};
      const auto next = hn::SetTableIndices(reals, next_corners);
      const auto left = hn::Mul(x, hn::TableLookupLanes(y, next));
      const auto right = hn::Mul(y, hn::TableLookupLanes(x, next));
      return hn::CountTrue(reals, hn::Lt(left, right)) *
                 hn::CountTrue(reals, hn::Gt(left, right)) ==
             0;
    } else {
      return true;
    }
  }

  Slabs slabs_[3]{};
  alignas(32) float limits_[room]{};
  Member members_[most_rays]{};
  uint32_t count_ = 0;
  uint32_t root_ = 0;
  uint32_t signs_ = 0;  ///< a bit for each axis that the members descend
  Box bounds_;          ///< of their origins, with their margins

  BeamSide sides_[3]{};
  float limit_ = 0;

  // The leaves that wait to be tested, and each one's members.
  uint32_t leaves_[most_leaves]{};
  std::uint16_t pairs_[most_leaves * most_rays + 8]{};  ///< leaf * most_rays + member
  uint32_t leaf_count_ = 0;
  std::size_t pair_count_ = 0;
  float horizon_ = 0;  ///< where the beam leaves the last of them

  SceneView scene_;
  Batch batch_;
  int query_;
};

/// Fires what it can of each bin in beams, and leaves the other rays in the queue.
template <class Real>
void fire_in_beams(const SceneView& scene, int query, const Batch& batch,
                   std::span<const uint32_t> bin_ends, Queue& queue) {
  constexpr std::size_t longest_pause = 256;
  const auto beam = std::make_unique<Beam<Real>>(scene, query, batch);
  // Each failure doubles the bins that are then skipped, so scattered rays lose next to nothing.
  std::size_t pause = 0;
  std::size_t to_skip = 0;
  for (const uint32_t end : bin_ends) {
    while (to_skip == 0 && end - queue.taken() >= Beam<Real>::fewest_rays) {
      const std::size_t waiting = end - queue.taken();
      beam->clear();
      for (std::size_t count = waiting / divide_up(waiting, Beam<Real>::most_rays); count != 0;
           --count) {
        if (const std::size_t index = queue.take(); !beam->add(index)) {
          queue.put_back(index);
        }
      }
      if (beam->fire()) {
        pause /= 2;
        continue;
      }
      for (const auto& member : beam->members()) {
        queue.put_back(member.index);
      }
      to_skip = pause = std::min(2 * pause + 1, longest_pause);
    }
    to_skip -= to_skip != 0 ? 1U : 0U;
    queue.skip_to(end);
  }
  queue.start_again();
}
