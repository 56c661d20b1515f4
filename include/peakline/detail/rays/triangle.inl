// The triangle test of Woop, Benthin and Wald (2013), with exact signs.
//
// Every vertex is sheared into the ray's space the same way, whichever triangle asks. Each edge is
// then found to pass left or right of the ray with no rounding error, and a ray that meets an edge
// exactly is taken to be moved a hair aside. So no crossing is lost, and none counts twice.

// NOLINTBEGIN(modernize-*): OpenCL C compiles this too

// One coordinate of each corner. A line takes the axes in its own order, each with wide loads.
typedef struct __attribute__((aligned(16))) Coordinates {
  Real corners[3];
  int32_t surface;  // the same on every axis
} Coordinates;

typedef struct Facet {
  Coordinates axes[3];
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

PEAKLINE_FUNCTION int32_t surface_of(const SceneView* scene, uint32_t triangle) {
  return facet_at(scene, triangle)->axes[0].surface;
}

PEAKLINE_FUNCTION Corner shear_corner(const Line* line, Real x, Real y, Real z) {
  const Real depth = z - line->origin[2];
  const Corner sheared = {fma(-line->shear[0], depth, x - line->origin[0]),
                          fma(-line->shear[1], depth, y - line->origin[1]), depth};
  return sheared;
}

PEAKLINE_FUNCTION Real smaller(Real a, Real b) { return a < b ? a : b; }
PEAKLINE_FUNCTION Real larger(Real a, Real b) { return a > b ? a : b; }
PEAKLINE_FUNCTION int compare(Real a, Real b) { return (a > b ? 1 : 0) - (a < b ? 1 : 0); }

// Twice the area that an edge spans with the line. Rounding keeps order, so the sign is true
// wherever this is not 0.
PEAKLINE_FUNCTION Real rough_area(Corner from, Corner to) {
  return product(from.x, to.y) - product(from.y, to.x);
}

// What `rough_area` lost in rounding its products.
PEAKLINE_FUNCTION Real area_error(Corner from, Corner to) {
  return fma(from.x, to.y, -product(from.x, to.y)) - fma(from.y, to.x, -product(from.y, to.x));
}

// The side of the edge, which is 0 only for an edge of no length.
PEAKLINE_FUNCTION int exact_side(Corner from, Corner to) {
  const int rough = compare(product(from.x, to.y), product(from.y, to.x));
  if (rough != 0) {
    return rough;
  }
  if (area_error(from, to) != 0) {
    return compare(area_error(from, to), 0);
  }
  return from.y != to.y ? compare(from.y, to.y) : compare(to.x, from.x);
}

PEAKLINE_FUNCTION Crossing cross_leaf(const SceneView* scene, const Line* line, uint32_t leaf) {
  PEAKLINE_GLOBAL const Facet* facet = facet_at(scene, leaf & index_mask);
  const Coordinates x = facet->axes[line->axes[0]];
  const Coordinates y = facet->axes[line->axes[1]];
  const Coordinates z = facet->axes[line->axes[2]];
  const Corner a = shear_corner(line, x.corners[0], y.corners[0], z.corners[0]);
  const Corner b = shear_corner(line, x.corners[1], y.corners[1], z.corners[1]);
  const Corner c = shear_corner(line, x.corners[2], y.corners[2], z.corners[2]);
  Crossing crossing = {0, 0};
  const Real least = smaller(smaller(rough_area(b, c), rough_area(c, a)), rough_area(a, b));
  const Real most = larger(larger(rough_area(b, c), rough_area(c, a)), rough_area(a, b));
  if (smaller(-least, most) > 0) {
    return crossing;
  }
  int sides = least > 0 ? 3 : -3;
  if (larger(least, -most) <= 0) {
    sides = exact_side(b, c) + exact_side(c, a) + exact_side(a, b);
    if (sides != 3 && sides != -3) {
      return crossing;
    }
  }
  const Real u = rough_area(b, c) + area_error(b, c);
  const Real v = rough_area(c, a) + area_error(c, a);
  const Real w = rough_area(a, b) + area_error(a, b);
  const double depth = (double)fma(u, a.z, fma(v, b.z, product(w, c.z))) / (double)(u + v + w);
  // An origin on the triangle gets a depth of rounding error, whose sign must not decide its side.
  const double noise = 0x1p-46 * (fabs(a.z) + fabs(b.z) + fabs(c.z));
  crossing.distance = fabs(depth) <= noise ? 0 : product(depth, line->stretch);
  const bool is_along_normal = (sides > 0) == (line->stretch > 0);
  crossing.sense = is_along_normal == ((leaf & reversed_bit) == 0) ? 1 : -1;
  return crossing;
}

// NOLINTEND(modernize-*)
