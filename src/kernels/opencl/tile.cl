// A work group's tile is ROWS x GROUP_SIZE vectors of WIDTH elements. They are stored as
// STORED and worked on as T.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define load_vector JOIN(vload, WIDTH)
#define store_vector JOIN(vstore, WIDTH)
#define TILE_SIZE (ROWS * GROUP_SIZE * WIDTH)
#define TILE_KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
#define widen JOIN(convert_, JOIN(T, WIDTH))

typedef JOIN(T, WIDTH) Vector;
typedef JOIN(STORED, WIDTH) StoredVector;

ulong tile_start(void) { return (ulong)get_group_id(0) * TILE_SIZE; }

uint tile_length(ulong count) { return (uint)min(count - tile_start(), (ulong)TILE_SIZE); }

bool is_whole_and_aligned(global const STORED* tile, uint length) {
  return length == TILE_SIZE && (size_t)tile % sizeof(StoredVector) == 0;
}

Vector load_aligned(global const STORED* tile, uint index) {
  return widen(((global const StoredVector*)tile)[index]);
}

// Vector `index` of a tile at any alignment; places from `length` on get `filler`.
Vector load_guarded(global const STORED* tile, uint index, uint length, T filler) {
  if ((index + 1) * WIDTH <= length) {
    return widen(load_vector(index, tile));
  }
  T items[WIDTH];
  for (uint i = 0; i < WIDTH; ++i) {
    items[i] = index * WIDTH + i < length ? (T)tile[index * WIDTH + i] : filler;
  }
  return load_vector(0, items);
}
