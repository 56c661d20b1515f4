// Walks along a line: the nearest hit, and which volume holds a point.

// NOLINTBEGIN(modernize-*): OpenCL C compiles this too

// The row with this id, or null.
PEAKLINE_FUNCTION PEAKLINE_GLOBAL const Row* find_row(PEAKLINE_GLOBAL const Row* rows,
                                                      uint32_t count, int32_t id) {
  for (; count > 1; count -= count / 2) {
    rows += rows[count / 2].id <= id ? count / 2 : 0;
  }
  return count == 1 && rows->id == id ? rows : NULL;
}

// The root of a volume's tree, or no_child for an id that the model lacks.
PEAKLINE_FUNCTION uint32_t root_of(const SceneView* scene, int32_t volume) {
  PEAKLINE_GLOBAL const Row* row = find_row(scene->volumes, scene->volume_count, volume);
  return row != NULL ? (uint32_t)row->first : (uint32_t)no_child;
}

// Goes down from `child`, or on from the stack if that is no_child, to the next leaf whose box the
// line meets between `from` and `limit`. Gives no_child when there is none.
PEAKLINE_FUNCTION uint32_t next_leaf(const SceneView* scene, const Line* line, uint32_t child,
                                     float from, float limit, Pending* stack, uint32_t* size) {
  if (child == no_child) {
    child = pop_within(stack, size, limit);
  }
  while (child < leaf_bit) {
    child = enter_node(scene->nodes + child, line, from, limit, stack, size);
    if (child == no_child) {
      child = pop_within(stack, size, limit);
    }
  }
  return child;
}

PEAKLINE_FUNCTION bool is_before(double distance, uint32_t triangle, double other_distance,
                                 uint32_t other_triangle) {
  return distance < other_distance || (distance == other_distance && triangle < other_triangle);
}

PEAKLINE_FUNCTION bool passes(const Filter* filter, Crossing crossing, uint32_t triangle) {
  const int wanted_sense = filter->orientation == hit_exiting ? 1 : -1;
  bool is_hit =
      (filter->orientation == hit_any ? crossing.sense != 0 : crossing.sense == wanted_sense) &&
      crossing.distance >= 0;
  for (uint32_t i = 0; is_hit && i < filter->history_length; ++i) {
    is_hit = filter->history[i] != triangle;
  }
  return is_hit;
}

PEAKLINE_FUNCTION bool can_fire(uint32_t root, Ray ray, double limit) {
  return root != no_child && is_valid(ray) && limit >= -HUGE_VAL;
}

// Makes the leaf's triangle the hit if it is a better one. `hit` starts at the filter's limit.
PEAKLINE_FUNCTION bool improve_hit(const SceneView* scene, const Line* line, const Filter* filter,
                                   uint32_t leaf, Hit* hit) {
  const Crossing crossing = cross_leaf(scene, line, leaf);
  const uint32_t triangle = leaf & index_mask;
  const bool is_better = passes(filter, crossing, triangle) &&
                         is_before(crossing.distance, triangle, hit->distance, hit->triangle);
  if (is_better) {
    hit->distance = crossing.distance;
    hit->triangle = triangle;
  }
  return is_better;
}

PEAKLINE_FUNCTION Hit finish_hit(const SceneView* scene, Hit hit) {
  if (hit.triangle == no_triangle) {
    hit.distance = INFINITY;
  } else {
    hit.surface = surface_of(scene, hit.triangle);
  }
  return hit;
}

// With `any_will_do` the hit need not be the nearest. A query that is not valid gets distance NaN.
PEAKLINE_FUNCTION Hit fire(const SceneView* scene, int32_t volume, Ray ray, Filter filter,
                           bool any_will_do) {
  Hit hit = {filter.limit, 0, no_triangle};
  uint32_t leaf = root_of(scene, volume);
  if (!can_fire(leaf, ray, filter.limit)) {
    hit.distance = NAN;
    return hit;
  }
  const Line line = make_line(scene, ray);
  Pending stack[stack_capacity];
  uint32_t size = 0;
  float limit = (float)(filter.limit * scene->scale);
  for (; (leaf = next_leaf(scene, &line, leaf, 0, limit, stack, &size)) != no_child;
       leaf = no_child) {
    if (improve_hit(scene, &line, &filter, leaf, &hit)) {
      limit = (float)(hit.distance * scene->scale);
      size = any_will_do ? 0 : size;
    }
  }
  return finish_hit(scene, hit);
}

// Exits less entries on the line past its origin. Unlike the nearest hit's sense, that does not
// depend on the order of two crossings at one distance.
PEAKLINE_FUNCTION int count_exits(const SceneView* scene, const Line* line, uint32_t root) {
  Pending stack[stack_capacity];
  uint32_t size = 0;
  int exits = 0;
  for (uint32_t leaf = root;
       (leaf = next_leaf(scene, line, leaf, 0, INFINITY, stack, &size)) != no_child;
       leaf = no_child) {
    const Crossing crossing = cross_leaf(scene, line, leaf);
    exits += crossing.distance > 0 ? crossing.sense : 0;
  }
  return exits;
}

PEAKLINE_FUNCTION bool contains(const SceneView* scene, int32_t volume, Ray ray) {
  const uint32_t root = root_of(scene, volume);
  if (root == no_child || !is_valid(ray)) {
    return false;
  }
  const Line line = make_line(scene, ray);
  // Every line ends in the complement, without leaving it.
  return count_exits(scene, &line, root) + (volume == complement ? 1 : 0) > 0;
}

// The next volume that holds the line's origin, in a walk as `next_leaf` makes; or the complement.
PEAKLINE_FUNCTION int32_t next_holder(const SceneView* scene, const Line* line, uint32_t leaf,
                                      Pending* stack, uint32_t* size) {
  for (; (leaf = next_leaf(scene, line, leaf, 0, 0, stack, size)) != no_child; leaf = no_child) {
    const Row row = scene->volumes[leaf & index_mask];
    if (count_exits(scene, line, (uint32_t)row.first) > 0) {
      return row.id;
    }
  }
  return complement;
}

PEAKLINE_FUNCTION int32_t find_volume(const SceneView* scene, Ray ray) {
  if (!is_valid(ray)) {
    return unknown_volume;
  }
  const Line line = make_line(scene, ray);
  Pending stack[stack_capacity];
  uint32_t size = 0;
  int32_t lowest = complement;
  for (uint32_t start = scene->root_of_volumes;; start = no_child) {
    const int32_t holder = next_holder(scene, &line, start, stack, &size);
    if (holder == complement) {
      return lowest;
    }
    lowest = lowest == complement || holder < lowest ? holder : lowest;
  }
}

// NOLINTEND(modernize-*)
