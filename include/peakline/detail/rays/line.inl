// A ray made ready for box and triangle tests.

// NOLINTBEGIN(modernize-*): OpenCL C compiles this too

// Its axes are rotated so that the direction is longest along the last.
typedef struct Line {
  uint32_t axes[3];
  Real origin[3];
  Real shear[2];
  double stretch;  // distance along the ray for each unit along the last axis; it has a sign

  // In the frame, the ray meets a plane at plane * inverse + offset. The offsets widen every box by
  // more than all the rounding errors of the box test and the triangle test.
  uint32_t near_planes[3];
  float inverse[3];
  float near_offset[3];
  float far_offset[3];
} Line;

PEAKLINE_FUNCTION double along(Vec3 vector, uint32_t axis) {
  const double later = axis == 1 ? vector.y : vector.z;
  return axis == 0 ? vector.x : later;
}

PEAKLINE_FUNCTION double largest_magnitude(Vec3 vector) {
  const double of_two = fabs(vector.x) > fabs(vector.y) ? fabs(vector.x) : fabs(vector.y);
  return of_two > fabs(vector.z) ? of_two : fabs(vector.z);
}

PEAKLINE_FUNCTION bool is_finite(Vec3 vector) {
  return fabs(vector.x) < INFINITY && fabs(vector.y) < INFINITY && fabs(vector.z) < INFINITY;
}

PEAKLINE_FUNCTION bool is_valid(Ray ray) {
  return is_finite(ray.origin) && is_finite(ray.direction) && largest_magnitude(ray.direction) > 0;
}

PEAKLINE_FUNCTION Vec3 in_frame(const SceneView* scene, Vec3 point) {
  const Vec3 local_point = {product(point.x - scene->centre.x, scene->scale),
                            product(point.y - scene->centre.y, scene->scale),
                            product(point.z - scene->centre.z, scene->scale)};
  return local_point;
}

// How far floats in the frame may be out, for work that involves this point.
PEAKLINE_FUNCTION float float_margin(Vec3 local_point) {
  return 0x1p-20F * (1 + (float)largest_magnitude(local_point));
}

// The offsets of such a line could overflow, and NaN would meet a node's unused boxes. So it starts
// at the centre instead, with a margin that takes in every box.
PEAKLINE_FUNCTION bool is_out_of_reach(Vec3 local_origin) {
  return float_margin(local_origin) > 0x1p40F;
}

PEAKLINE_FUNCTION float box_margin(Vec3 local_origin) {
  return is_out_of_reach(local_origin) ? 0x1p64F : float_margin(local_origin);
}

PEAKLINE_FUNCTION void set_axis(Line* line, int index, Vec3 origin, Vec3 local_origin, float slope,
                                float stretch) {
  const uint32_t axis = line->axes[index];
  const double start = along(local_origin, axis);
  line->origin[index] = (Real)(sizeof(Real) == sizeof(double) ? along(origin, axis) : start);

  const float least_slope = 0x1p-60F;  // keeps every product finite
  const float inverse = stretch / (fabs(slope) > least_slope ? slope : least_slope);
  const float margin = box_margin(local_origin) * fabs(inverse);
  const float box_start = is_out_of_reach(local_origin) ? 0 : (float)start;
  line->near_planes[index] = 2 * axis + (inverse < 0 ? 1 : 0);
  line->inverse[index] = inverse;
  line->near_offset[index] = -box_start * inverse - margin;
  line->far_offset[index] = -box_start * inverse + margin;
}

PEAKLINE_FUNCTION void rotate_axes(Line* line, uint32_t last) {
  line->axes[0] = last == 2 ? 0 : last + 1;
  line->axes[1] = last == 0 ? 2 : last - 1;
  line->axes[2] = last;
}

PEAKLINE_FUNCTION Line make_line(const SceneView* scene, Ray ray) {
  const Vec3 direction = ray.direction;
  const double longest = largest_magnitude(direction);
  const uint32_t earlier = fabs(direction.y) == longest ? 1 : 0;
  const uint32_t last = fabs(direction.z) == longest ? 2 : earlier;
  Line line;
  rotate_axes(&line, last);

  const double forward = along(direction, last);
  const double first = along(direction, line.axes[0]) / forward;
  const double second = along(direction, line.axes[1]) / forward;
  const double length = sqrt(1 + product(first, first) + product(second, second));
  const double stretch = forward < 0 ? -length : length;
  line.shear[0] = (Real)first;
  line.shear[1] = (Real)second;
  line.stretch = sizeof(Real) == sizeof(double) ? stretch : stretch / scene->scale;

  const Vec3 local_origin = in_frame(scene, ray.origin);
  set_axis(&line, 0, ray.origin, local_origin, (float)first, (float)stretch);
  set_axis(&line, 1, ray.origin, local_origin, (float)second, (float)stretch);
  set_axis(&line, 2, ray.origin, local_origin, 1, (float)stretch);
  return line;
}

// NOLINTEND(modernize-*)
