// The walk of rays/closest.inl for a batch, with a node's four boxes in one vector and no branch in
// its step.

template <class Real>
class Nearest {
  using Rays = Tracer<Real>;
  using Four = Rays::Four;

 public:
  Nearest(const SceneView& scene, Vec3 point)
      : scene_(&scene),
        point_(point),
        local_point_(Rays::in_frame(&scene, point)),
        margin_(Rays::float_margin(local_point_)) {}

  /// NaN if the query is not valid.
  [[nodiscard]] double distance_to(std::int32_t volume) {
    const uint32_t root = Rays::root_of(scene_, volume);
    if (root == no_child || !Rays::is_finite(point_)) {
      return NAN;
    }
    uint32_t children[stack_capacity + 4];
    float gaps[stack_capacity + 4];
    children[0] = root;
    gaps[0] = 0;
    for (uint32_t size = 1; size != 0;) {
      const uint32_t child = children[--size];
      if (gaps[size] > limit_) {
        continue;
      }
      if (child < leaf_bit) {
        const Node& node = scene_->nodes[child];
        const auto squares = squared_gaps(node);
        const auto is_near = hn::And(hn::Le(squares, hn::Set(Four(), limit_)), is_used(node));
        for (const uint32_t next : node.children) {
          Rays::fetch_child(scene_, next);
        }
        size += Rays::push_in_order(node, squares, is_near, children + size, gaps + size);
      } else {
        least_ = Rays::nearer_leaf(scene_, child, point_, least_);
        limit_ = static_cast<float>(least_ * scene_->scale * scene_->scale);
      }
    }
    return sqrt(least_);
  }

 private:
  /// An empty box says so too, but not to a point beyond the range of floats.
  [[nodiscard]] static HWY_INLINE hn::Mask<Four> is_used(const Node& node) {
    const hn::RebindToUnsigned<Four> words;
    return hn::RebindMask(Four(), hn::Ne(hn::Load(words, node.children), hn::Set(words, no_child)));
  }

  [[nodiscard]] HWY_INLINE hn::Vec<Four> squared_gaps(const Node& node) const {
    const Four four;
    const std::array place{local_point_.x, local_point_.y, local_point_.z};
    auto sums = hn::Zero(four);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto at = hn::Set(four, static_cast<float>(place[axis]));
      const auto outside = hn::Max(hn::Sub(hn::Load(four, &node.planes[2 * axis].x), at),
                                   hn::Sub(at, hn::Load(four, &node.planes[2 * axis + 1].x)));
      const auto gaps = hn::Max(hn::Sub(outside, hn::Set(four, margin_)), hn::Zero(four));
      sums = hn::MulAdd(gaps, gaps, sums);
    }
    return sums;
  }

  const SceneView* scene_;
  Vec3 point_;
  Vec3 local_point_;
  float margin_;
  double least_ = INFINITY;  ///< the squared distance so far
  float limit_ = INFINITY;   ///< the same in the scene's frame
};

template <class Real>
void find_nearest(const SceneView& scene, const Batch& batch, Queue& queue) {
  while (!queue.is_empty()) {
    const std::size_t index = queue.take();
    Nearest<Real> search(scene, reinterpret_cast<const Vec3*>(batch.inputs)[index]);
    static_cast<double*>(batch.answers)[index] =
        search.distance_to(Tracer<Real>::volume_of(&batch, index));
  }
}
