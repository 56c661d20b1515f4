// What every stage knows of a launch. The host's side of these layouts is layout.hpp.

#extension GL_EXT_ray_tracing : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

const uint no_triangle = 0xFFFFFFFFu;
const uint reversed_bit = 1u << 29;  // the triangle's normal points into the volume
const uint hit_exiting = 0;
const uint hit_entering = 1;
const uint hit_any = 2;

// A ray goes this much further than it must, in the frame, so that f32 cuts off no nearer hit.
const float slack = 1.0 / (1 << 16);

struct Tree {
  uvec2 boxes;  // the addresses of its structures, or zero for a volume with no triangles
  uvec2 triangles;
  int volume;
  uint first_facet;
};

struct Facet {
  double corners[9];
  uint leaf;  // the triangle, and reversed_bit
  int surface;
};

struct Hit {
  uvec2 distance;  // as bits, since a shader's compiler may assume that no number is NaN
  int surface;
  uint triangle;
};

#define ARRAY(Name, Element, alignment) \
  layout(buffer_reference, std430, buffer_reference_align = alignment) buffer Name { Element at[]; }
ARRAY(Trees, Tree, 8);
ARRAY(Facets, Facet, 16);
ARRAY(Hits, Hit, 8);
ARRAY(Doubles, double, 8);
ARRAY(DoubleBits, uvec2, 8);
ARRAY(Ints, int, 4);
ARRAY(Uints, uint, 4);
ARRAY(Flags, uint8_t, 1);

// An array that the caller did not give has address zero.
layout(push_constant) uniform Batch {
  uint64_t rays;
  uint64_t volumes;
  uint64_t limits;
  uint64_t history;
  uint64_t answers;
  uint64_t trees;
  uint64_t facets;
  double centre_x, centre_y, centre_z;
  double scale;
  uvec2 limit;
  int volume;
  uint tree_count;
  uint history_length;
  uint orientation;
  uint any_will_do;
} batch;

// The best hit so far.
struct Payload {
#ifdef F64
  double stretch;  // distance along the ray for each unit along its longest axis
  double distance;
  uint triangle;
#else
  float reach;  // in the frame, from where the device's ray starts
#endif
  uint facet;
};

dvec3 ray_vector(uint first) {
  Doubles rays = Doubles(batch.rays);
  const uint at = 6 * gl_LaunchIDEXT.x + first;
  return dvec3(rays.at[at], rays.at[at + 1], rays.at[at + 2]);
}

dvec3 ray_origin() { return ray_vector(0); }
dvec3 ray_direction() { return ray_vector(3); }

double largest_magnitude(dvec3 vector) {
  return max(max(abs(vector.x), abs(vector.y)), abs(vector.z));
}

// Scales a direction by a power of two, if its reciprocal would otherwise be out of range.
dvec3 moderated(dvec3 direction) {
  const double longest = largest_magnitude(direction);
  const double huge = packDouble2x32(uvec2(0, (1023 + 600) << 20));
  const double tiny = packDouble2x32(uvec2(0, (1023 - 600) << 20));
  if (longest > huge || longest < tiny) {
    direction *= longest > huge ? tiny : huge;
  }
  return direction;
}

dvec3 in_frame(dvec3 point) {
  precise dvec3 local = (point - dvec3(batch.centre_x, batch.centre_y, batch.centre_z)) * batch.scale;
  return local;
}

uint triangle_of(uint facet) { return Facets(batch.facets).at[facet].leaf & (reversed_bit - 1); }

bool is_in_history(uint triangle) {
  const uint first = gl_LaunchIDEXT.x * batch.history_length;
  bool is_found = false;
  for (uint i = 0; i < batch.history_length; ++i) {
    is_found = is_found || Uints(batch.history).at[first + i] == triangle;
  }
  return is_found;
}

// The facet that a hit or intersection shader is called for.
#define THIS_FACET (Trees(batch.trees).at[gl_InstanceCustomIndexEXT].first_facet + gl_PrimitiveID)
