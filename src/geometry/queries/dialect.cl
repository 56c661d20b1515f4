// What rays/dialect.hpp and ray.hpp give C++. The host defines Real and QUERY.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

#define PEAKLINE_FUNCTION static inline __attribute__((always_inline))
#define PEAKLINE_GLOBAL global
#define product(a, b) ((a) * (b))
#define complement 0
#define no_triangle 0xFFFFFFFFU
#ifndef NULL
#define NULL 0
#endif

// Macros, because some compilers have these names already.
#define uint8_t uchar
#define int32_t int
#define uint32_t uint
#define uint64_t ulong

typedef float4 Planes;

typedef struct {
  double x, y, z;
} Vec3;

typedef struct {
  Vec3 origin, direction;
} Ray;

typedef struct {
  double distance;
  int surface;
  uint triangle;
} Hit;

typedef struct {
  double length;
  int volume, surface;
} Segment;

typedef struct {
  uint segments;
  int lost_in;
} Track;
