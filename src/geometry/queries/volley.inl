// Fires a queue of rays, several at a time. One ray's walk is a chain of cache misses and
// mispredicted branches; here the rays take one step each in turn, and a node's step has no branch.

template <class Real>
class Volley {
  using Rays = Tracer<Real>;
  static constexpr std::size_t rays_in_flight = 32;

 public:
  /// `query` is fire or occluded.
  Volley(const SceneView& scene, int query, const Batch& batch, Queue& queue)
      : scene_(scene), batch_(batch), query_(query), queue_(&queue) {}

  void fire_all() {
    Walk walks[rays_in_flight];
    List active;
    for (Walk& walk : walks) {
      active.add_if(start(walk), &walk);
    }
    // Each pass is a loop of its own, so that no walk's step waits for the one before.
    for (List at_leaf; active.count + at_leaf.count != 0;) {
      List at_node;
      const List waited = at_leaf;  // a round ago, so their triangles have arrived
      at_leaf.count = 0;
      for (Walk* walk : active.walks()) {
        const bool is_node = fetch_next(*walk) < leaf_bit;
        at_node.add_if(is_node, walk);
        at_leaf.add_if(!is_node, walk);
      }
      active = at_node;
      for (Walk* walk : waited.walks()) {
        active.add_if(test_leaf(*walk) || finish_and_restart(*walk), walk);
      }
      for (Walk* walk : at_node.walks()) {
        enter_node(*walk);
      }
    }
  }

 private:
  /// Its stack has no_child at the bottom, and room for a whole vector past the top.
  struct Walk {
    Rays::Line line;
    float limit;
    uint32_t size;
    std::size_t index;
    Filter filter;
    Hit hit;
    uint32_t children[stack_capacity + 5];
    float nearest[stack_capacity + 5];
  };

  struct List {
    Walk* entries[rays_in_flight + 1];
    std::size_t count = 0;

    HWY_INLINE void add_if(bool wanted, Walk* walk) {
      entries[count] = walk;
      count += static_cast<std::size_t>(wanted);
    }

    [[nodiscard]] HWY_INLINE std::span<Walk* const> walks() const { return {entries, count}; }
  };

  /// Asks memory for what is on top of the walk's stack, and returns that child.
  [[nodiscard]] HWY_INLINE uint32_t fetch_next(const Walk& walk) const {
    const uint32_t child = walk.children[walk.size - 1];
    Rays::fetch_child(&scene_, child);
    return child;
  }

  /// Replaces the node on top of the stack with the children that the line meets, nearest on top.
  HWY_INLINE void enter_node(Walk& walk) const {
    const uint32_t top = walk.size - 1;
    const Node& node = scene_.nodes[walk.children[top]];
    auto entries = hn::Zero(typename Rays::Four());
    const auto is_met = Rays::meet_boxes(&node, &walk.line, 0, walk.limit, entries);
    walk.size =
        top + Rays::push_in_order(node, entries, is_met, walk.children + top, walk.nearest + top);
  }

  /// Tests the leaf on top of the stack, if there is one. Returns whether the walk goes on.
  HWY_INLINE bool test_leaf(Walk& walk) const {
    if (walk.size == 1) {
      return false;
    }
    const uint32_t leaf = walk.children[--walk.size];
    if (Rays::improve_hit(&scene_, &walk.line, &walk.filter, leaf, &walk.hit)) {
      walk.limit = static_cast<float>(walk.hit.distance * scene_.scale);
      uint32_t kept = 1;
      for (uint32_t at = 1; query_ == query_fire && at < walk.size; ++at) {
        const float nearest = walk.nearest[at];
        walk.children[kept] = walk.children[at];
        walk.nearest[kept] = nearest;
        kept += nearest <= walk.limit ? 1 : 0;
      }
      walk.size = kept;
    }
    return walk.size > 1;
  }

  HWY_INLINE bool finish_and_restart(Walk& walk) {
    Rays::store_hit(query_, &batch_, walk.index, Rays::finish_hit(&scene_, walk.hit));
    return start(walk);
  }

  /// Gives the walk the queue's next valid ray. Returns whether there was one.
  bool start(Walk& walk) {
    while (!queue_->is_empty()) {
      walk.index = queue_->take();
      const Ray& ray = reinterpret_cast<const Ray*>(batch_.inputs)[walk.index];
      const uint32_t root = Rays::root_of(&scene_, Rays::volume_of(&batch_, walk.index));
      walk.filter = Rays::filter_of(&batch_, walk.index);
      if (Rays::can_fire(root, ray, walk.filter.limit)) {
        walk.line = Rays::make_line(&scene_, ray);
        walk.hit = {walk.filter.limit, 0, no_triangle};
        walk.limit = static_cast<float>(walk.filter.limit * scene_.scale);
        walk.children[0] = no_child;
        walk.children[1] = root;
        walk.size = 2;
        return true;
      }
      Rays::store_hit(query_, &batch_, walk.index, {NAN, 0, no_triangle});
    }
    return false;
  }

  SceneView scene_;
  Batch batch_;
  int query_;
  Queue* queue_;
};
