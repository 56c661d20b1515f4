// A scene in device memory.

// NOLINTBEGIN(modernize-*): OpenCL C compiles this too

enum {
  // A tree is at most this deep, and each level leaves at most three children on the stack.
  deepest_level = 24,
  stack_capacity = 3 * deepest_level + 1,

  // A child is a node's index, or a leaf: one triangle, or one volume in the tree of volumes.
  leaf_bit = 1 << 30,
  reversed_bit = 1 << 29,  // the triangle's normal points into the tree's volume
  index_mask = reversed_bit - 1,
  no_child = 0x7FFFFFFF,

  // The values of Orientation.
  hit_exiting = 0,
  hit_entering = 1,
  hit_any = 2,

  unknown_volume = -1
};

// Boxes are in the scene's frame, rounded outward. An unused child has an empty box.
typedef struct Node {
  Planes planes[6];  // low x, high x, low y, high y, low z, high z
  uint32_t children[4];
  uint32_t padding[4];  // to one GPU cache line
} Node;

// A row of a table that is sorted by id. A volume has its tree's root in `first`; a surface has its
// forward and reverse volumes.
typedef struct Row {
  int32_t id;
  int32_t first;
  int32_t second;
} Row;

// The frame moves and scales the model into [-1, 1]^3, where floats serve any model equally well.
typedef struct SceneView {
  PEAKLINE_GLOBAL const Node* nodes;
  PEAKLINE_GLOBAL const void* facets_f64;  // in the model's coordinates
  PEAKLINE_GLOBAL const void* facets_f32;  // in the frame
  PEAKLINE_GLOBAL const Row* volumes;      // the complement first
  PEAKLINE_GLOBAL const Row* surfaces;
  uint32_t volume_count;
  uint32_t surface_count;
  uint32_t root_of_triangles;  // every triangle once
  uint32_t root_of_volumes;
  Vec3 centre;
  double scale;
} SceneView;

// A child that is still to be visited, and how near it may be.
typedef struct Pending {
  uint32_t child;
  float nearest;
} Pending;

// Which crossings count as hits.
typedef struct Filter {
  int orientation;
  double limit;
  PEAKLINE_GLOBAL const uint32_t* history;
  uint32_t history_length;
} Filter;

// NOLINTEND(modernize-*)
