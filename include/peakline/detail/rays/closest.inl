// The distance from a point to a volume's nearest triangle.

// NOLINTBEGIN(modernize-*): OpenCL C compiles this too

PEAKLINE_FUNCTION Vec3 minus(Vec3 a, Vec3 b) {
  const Vec3 difference = {a.x - b.x, a.y - b.y, a.z - b.z};
  return difference;
}

PEAKLINE_FUNCTION double dot_product(Vec3 a, Vec3 b) {
  return fma(a.x, b.x, fma(a.y, b.y, product(a.z, b.z)));
}

PEAKLINE_FUNCTION Vec3 cross_product(Vec3 a, Vec3 b) {
  const Vec3 normal = {fma(a.y, b.z, -product(a.z, b.y)), fma(a.z, b.x, -product(a.x, b.z)),
                       fma(a.x, b.y, -product(a.y, b.x))};
  return normal;
}

PEAKLINE_FUNCTION Vec3 corner_of(PEAKLINE_GLOBAL const Facet* facet, int index) {
  const Vec3 corner = {facet->axes[0].corners[index], facet->axes[1].corners[index],
                       facet->axes[2].corners[index]};
  return corner;
}

PEAKLINE_FUNCTION double lesser(double a, double b) { return a < b ? a : b; }

// The point is at the origin, here and below.
PEAKLINE_FUNCTION double squared_distance_to_edge(Vec3 start, Vec3 edge) {
  const double ahead = -dot_product(start, edge);
  const double share = ahead > 0 ? lesser(ahead / dot_product(edge, edge), 1) : 0;
  const Vec3 nearest = {fma(share, edge.x, start.x), fma(share, edge.y, start.y),
                        fma(share, edge.z, start.z)};
  return dot_product(nearest, nearest);
}

PEAKLINE_FUNCTION double squared_distance_to_triangle(Vec3 a, Vec3 b, Vec3 c) {
  const Vec3 ab = minus(b, a);
  const Vec3 bc = minus(c, b);
  const Vec3 ca = minus(a, c);
  const Vec3 normal = cross_product(ab, bc);
  const double squared_area = dot_product(normal, normal);
  // The normal of a triangle with next to no width is noise, and its edges are as near as it is.
  const bool has_plane = squared_area > 0x1p-80 * product(dot_product(ab, ab), dot_product(bc, bc));
  if (has_plane && dot_product(cross_product(a, ab), normal) > 0 &&
      dot_product(cross_product(b, bc), normal) > 0 &&
      dot_product(cross_product(c, ca), normal) > 0) {
    const double height = dot_product(a, normal);
    return product(height / squared_area, height);
  }
  return lesser(squared_distance_to_edge(a, ab),
                lesser(squared_distance_to_edge(b, bc), squared_distance_to_edge(c, ca)));
}

// Only where rounding cannot have decided it: not for a thin triangle, nor by a hair.
PEAKLINE_FUNCTION bool is_plane_farther(Vec3 corner, Vec3 edge, Vec3 next_edge, double least) {
  const Vec3 normal = cross_product(edge, next_edge);
  const double squared_area = dot_product(normal, normal);
  const double height = dot_product(corner, normal);
  const double hair = 0x1p-30 * dot_product(corner, corner);
  return height * height > (least + hair) * squared_area &&
         squared_area > 0x1p-30 * dot_product(edge, edge) * dot_product(next_edge, next_edge);
}

// The lesser of `least` and the squared distance to a leaf's triangle. A point in a hollow is about
// as near to hundreds of boxes as to the nearest triangle, and their planes rule most of them out.
PEAKLINE_FUNCTION double nearer_leaf(const SceneView* scene, uint32_t leaf, Vec3 point,
                                     double least) {
  PEAKLINE_GLOBAL const Facet* facet = facet_at(scene, leaf & index_mask);
  const Vec3 a = minus(corner_of(facet, 0), point);
  const Vec3 b = minus(corner_of(facet, 1), point);
  const Vec3 c = minus(corner_of(facet, 2), point);
  return is_plane_farther(a, minus(b, a), minus(c, b), least)
             ? least
             : lesser(squared_distance_to_triangle(a, b, c), least);
}

// The squared gap between a coordinate and a box's two planes, never overstated.
PEAKLINE_FUNCTION float squared_gap(float low, float high, float at, float margin) {
  const float gap = (low - at > at - high ? low - at : at - high) - margin;
  return gap > 0 ? gap * gap : 0;
}

PEAKLINE_FUNCTION void add_gaps(Planes* sums, Planes low, Planes high, float at, float margin) {
  sums->x += squared_gap(low.x, high.x, at, margin);
  sums->y += squared_gap(low.y, high.y, at, margin);
  sums->z += squared_gap(low.z, high.z, at, margin);
  sums->w += squared_gap(low.w, high.w, at, margin);
}

// As `take_nearest` wants it. A point far enough off overflows the gaps of full and empty boxes
// alike.
PEAKLINE_FUNCTION float gap_if_near(float gap, uint32_t child, float limit) {
  return gap <= limit && child != no_child ? fmin(gap, 0x1p127F) : INFINITY;
}

// A query that is not valid gets NaN.
PEAKLINE_FUNCTION double closest(const SceneView* scene, int32_t volume, Vec3 point) {
  uint32_t child = root_of(scene, volume);
  if (child == no_child || !is_finite(point)) {
    return NAN;
  }
  const Vec3 local_point = in_frame(scene, point);
  const float margin = float_margin(local_point);
  Pending stack[stack_capacity];
  uint32_t size = 0;
  double least = INFINITY;
  float limit = INFINITY;
  while (child != no_child) {
    while (child < leaf_bit) {
      PEAKLINE_GLOBAL const Node* node = scene->nodes + child;
      Planes gaps = {0, 0, 0, 0};
      add_gaps(&gaps, node->planes[0], node->planes[1], (float)local_point.x, margin);
      add_gaps(&gaps, node->planes[2], node->planes[3], (float)local_point.y, margin);
      add_gaps(&gaps, node->planes[4], node->planes[5], (float)local_point.z, margin);
      gaps.x = gap_if_near(gaps.x, node->children[0], limit);
      gaps.y = gap_if_near(gaps.y, node->children[1], limit);
      gaps.z = gap_if_near(gaps.z, node->children[2], limit);
      gaps.w = gap_if_near(gaps.w, node->children[3], limit);
      child = take_nearest(node, gaps, stack, &size);
      child = child == no_child ? pop_within(stack, &size, limit) : child;
    }
    if (child != no_child) {
      least = nearer_leaf(scene, child, point, least);
      limit = (float)(least * scene->scale * scene->scale);
      child = pop_within(stack, &size, limit);
    }
  }
  return sqrt(least);
}

// NOLINTEND(modernize-*)
