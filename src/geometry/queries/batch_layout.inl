// A batch of queries, and the plan by which it is sorted.

// NOLINTBEGIN(modernize-*,performance-enum-size): OpenCL C compiles this too

enum { query_fire, query_occluded, query_contains, query_find_volume, query_closest, query_track };

// An array that the caller did not give is null.
typedef struct Batch {
  PEAKLINE_GLOBAL const double* inputs;  // rays, or points
  PEAKLINE_GLOBAL const int32_t* volumes;
  PEAKLINE_GLOBAL const double* limits;
  PEAKLINE_GLOBAL void* answers;
  PEAKLINE_GLOBAL Segment* segments;
  Filter filter;
  int32_t volume;
  uint32_t segments_each;
} Batch;

// A bin's number interleaves bits of five coordinates: three of the origin, two of the direction.
typedef struct BinPlan {
  float low[5];
  float cells_per_unit[5];
  float last_cell[5];
  uint32_t bits[5];  // where each coordinate's bits go
  float spread;      // how far apart the rays of one bin may end up, in the frame
} BinPlan;

// NOLINTEND(modernize-*,performance-enum-size)
