// The triangle test of Woop, Benthin and Wald (2013), with exact signs.
//
// Every vertex is sheared into the ray's space the same way, whichever triangle asks. Each edge is
// then found to pass left or right of the ray with no rounding error, and a ray that meets an edge
// exactly is taken to be moved a hair aside. So no crossing is lost, and none counts twice.

// NOLINTBEGIN(modernize-*): OpenCL C compiles this too

typedef struct Facet {
  Real corners[3][3];
  int32_t surface;
} Facet;

typedef struct Corner {
  Real x, y, z;
} Corner;

typedef struct Crossing {
  double distance;
  int sense;  // 1 along the normal, -1 against it, 0 if the line passes the triangle by
} Crossing;

PEAKLINE_FUNCTION PEAKLINE_GLOBAL const Facet* facet_at(const SceneView* scene, uint32_t triangle) {
  return (PEAKLINE_GLOBAL const Facet*)(sizeof(Real) == sizeof(double) ? scene->facets_f64
                                                                       : scene->facets_f32) +
         triangle;
}

PEAKLINE_FUNCTION Corner shear_corner(const Line* line, PEAKLINE_GLOBAL const Real* corner) {
  const Real z = corner[line->axes[2]] - line->origin[2];
  const Corner sheared = {fma(-line->shear[0], z, corner[line->axes[0]] - line->origin[0]),
                          fma(-line->shear[1], z, corner[line->axes[1]] - line->origin[1]), z};
  return sheared;
}

PEAKLINE_FUNCTION int compare(Real a, Real b) { return (a > b ? 1 : 0) - (a < b ? 1 : 0); }

// Rounding keeps order, so this is the true side of the edge wherever it is not 0.
PEAKLINE_FUNCTION int rough_side(Corner from, Corner to) {
  return compare(product(from.x, to.y), product(from.y, to.x));
}

// The side of the edge, which is 0 only for an edge of no length, and twice the area that it spans.
PEAKLINE_FUNCTION int exact_side(Corner from, Corner to, Real* area) {
  const Real left = product(from.x, to.y);
  const Real right = product(from.y, to.x);
  const Real error = fma(from.x, to.y, -left) - fma(from.y, to.x, -right);
  *area = (left - right) + error;
  if (left != right) {
    return compare(left, right);
  }
  if (error != 0) {
    return compare(error, 0);
  }
  return from.y != to.y ? compare(from.y, to.y) : compare(to.x, from.x);
}

PEAKLINE_FUNCTION Crossing cross_leaf(const SceneView* scene, const Line* line, uint32_t leaf) {
  PEAKLINE_GLOBAL const Facet* facet = facet_at(scene, leaf & index_mask);
  const Corner a = shear_corner(line, facet->corners[0]);
  const Corner b = shear_corner(line, facet->corners[1]);
  const Corner c = shear_corner(line, facet->corners[2]);
  Crossing crossing = {0, 0};
  const int rough = rough_side(b, c);
  if (rough * rough_side(c, a) < 0 || rough * rough_side(a, b) < 0) {
    return crossing;
  }
  Real u = 0;
  Real v = 0;
  Real w = 0;
  const int sides = exact_side(b, c, &u) + exact_side(c, a, &v) + exact_side(a, b, &w);
  if (sides != 3 && sides != -3) {
    return crossing;
  }
  const double depth = (double)fma(u, a.z, fma(v, b.z, product(w, c.z))) / (double)(u + v + w);
  // An origin on the triangle gets a depth of rounding error, whose sign must not decide its side.
  const double noise = 0x1p-46 * (fabs(a.z) + fabs(b.z) + fabs(c.z));
  crossing.distance = fabs(depth) <= noise ? 0 : product(depth, line->stretch);
  const bool is_along_normal = (sides > 0) == (line->stretch > 0);
  crossing.sense = is_along_normal == ((leaf & reversed_bit) == 0) ? 1 : -1;
  return crossing;
}

// NOLINTEND(modernize-*)
