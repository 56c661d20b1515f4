// One ray in each lane, marched against the set. It follows scene.inl, and the back end's
// `inverse_root`, `logarithm`, `quotient` and `round_down`.

// NOLINTBEGIN(modernize-*, *-implicit-bool-conversion): this is OpenCL C too, and masks take &

typedef struct {
  Real x, y, z;
} Triple;

typedef struct {
  Real x, y, z, w;
} Quaternion;

PEAKLINE_INLINE Triple triple_of(float x, float y, float z) {
  const Triple triple = {reals_of(x), reals_of(y), reals_of(z)};
  return triple;
}

PEAKLINE_INLINE Real inner(Triple a, Triple b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
PEAKLINE_INLINE Real at_least(float least, Real x) { return x > least ? x : reals_of(least); }

PEAKLINE_INLINE Triple along(Triple from, Real distance, Triple direction) {
  const Triple to = {from.x + distance * direction.x, from.y + distance * direction.y,
                     from.z + distance * direction.z};
  return to;
}

PEAKLINE_INLINE Triple unit(Triple a) {
  const Real scale = inverse_root(inner(a, a) + 1e-36F);
  const Triple scaled = {a.x * scale, a.y * scale, a.z * scale};
  return scaled;
}

PEAKLINE_INLINE Real inner4(Quaternion a, Quaternion b) {
  return a.x * b.x + (a.y * b.y + a.z * b.z + a.w * b.w);
}

/// q * q + c. `norm` is inner4(q, q).
PEAKLINE_INLINE Quaternion iterate(Quaternion q, Real norm) {
  const Real twice = q.x + q.x;
  const Quaternion next = {twice * q.x + julia_c[0] - norm, twice * q.y + julia_c[1],
                           twice * q.z + julia_c[2], twice * q.w + julia_c[3]};
  return next;
}

/// |q| log|q| / 2|q'| for the last iterate q. Only the length of the derivative matters, and a
/// product's length is the product of the lengths, so q' itself is never formed.
PEAKLINE_INLINE Real distance_to_set(Triple point, Mask is_wanted) {
  Quaternion q = {point.x, point.y, point.z, reals_of(0)};
  Real norm = inner(point, point);
  Real last_norm = norm;
  Real derivative_norm = reals_of(1);
  Mask stays = is_wanted;
  PEAKLINE_UNROLL
  for (int i = 0; i < julia_iterations; ++i) {
    derivative_norm = stays ? derivative_norm * (4.0F * norm) : derivative_norm;
    q = iterate(q, norm);
    norm = inner4(q, q);
    last_norm = stays ? norm : last_norm;
    stays = stays & (norm <= escape_radius_squared);
    if (!any_lane(stays)) {
      break;
    }
  }
  return 0.25F * last_norm * inverse_root(last_norm * derivative_norm) * logarithm(last_norm);
}

/// Steps by the distance to the set, within its bounding sphere. `reach` is how far a hit is.
PEAKLINE_INLINE Mask march(Triple from, Triple direction, Mask is_wanted, Real* reach) {
  const Real middle = -inner(from, direction);
  const Real chord_squared = middle * middle - inner(from, from) + bounding_radius_squared;
  const Real half_chord = chord_squared * inverse_root(at_least(1e-12F, chord_squared));
  const Real end = middle + half_chord;
  Real travelled = at_least(0, middle - half_chord);
  Real step = reals_of(1);
  Mask marches = is_wanted & (chord_squared > 0.0F) & (end > 0.0F);
  while (any_lane(marches)) {
    const Real distance = at_least(0, distance_to_set(along(from, travelled, direction), marches));
    step = marches ? distance : step;
    travelled = marches ? travelled + distance : travelled;
    marches = marches & (distance > hit_distance) & (travelled < end);
  }
  *reach = travelled;
  return step <= hit_distance;
}

/// Half of what a small `change` in q becomes in q * q.
PEAKLINE_INLINE Quaternion carry(Quaternion q, Quaternion change) {
  const Quaternion next = {q.x * change.x - q.y * change.y - q.z * change.z - q.w * change.w,
                           q.x * change.y + q.y * change.x, q.x * change.z + q.z * change.x,
                           q.x * change.w + q.w * change.x};
  return next;
}

/// The direction in which the last iterate's length grows fastest.
PEAKLINE_INLINE Triple normal_of_set(Triple point, Mask is_wanted) {
  const Real zero = reals_of(0);
  const Real one = reals_of(1);
  Quaternion q = {point.x, point.y, point.z, zero};
  Quaternion by_x = {one, zero, zero, zero};
  Quaternion by_y = {zero, one, zero, zero};
  Quaternion by_z = {zero, zero, one, zero};
  Triple gradient = triple_of(0, 1, 0);
  Mask stays = is_wanted;
  for (int i = 0; i < julia_iterations && any_lane(stays); ++i) {
    by_x = carry(q, by_x);
    by_y = carry(q, by_y);
    by_z = carry(q, by_z);
    q = iterate(q, inner4(q, q));
    gradient.x = stays ? inner4(q, by_x) : gradient.x;
    gradient.y = stays ? inner4(q, by_y) : gradient.y;
    gradient.z = stays ? inner4(q, by_z) : gradient.z;
    stays = stays & (inner4(q, q) <= escape_radius_squared);
  }
  return unit(gradient);
}

// NOLINTEND(modernize-*, *-implicit-bool-conversion)
