// Follows tile.cl. One of SUM, MIN and MAX is defined.

#if defined(SUM)
#define COMBINE(a, b) ((a) + (b))
#elif defined(MIN)
#define COMBINE(a, b) (((a) < (b)) | ((a) != (a)) ? (a) : (b))
#elif defined(MAX)
#define COMBINE(a, b) (((a) > (b)) | ((a) != (a)) ? (a) : (b))
#endif

T reduce_own_vectors(global const T* tile, uint length, T identity) {
  Vector totals = (Vector)(identity);
  if (is_whole_and_aligned(tile, length)) {
#pragma unroll 8
    for (uint row = 0; row < ROWS; ++row) {
      const Vector next = ((global const Vector*)tile)[row * GROUP_SIZE + get_local_id(0)];
      totals = COMBINE(totals, next);
    }
  } else {
    for (uint index = get_local_id(0); index * WIDTH < length; index += GROUP_SIZE) {
      const Vector next = load_guarded(tile, index, length, identity);
      totals = COMBINE(totals, next);
    }
  }
  T items[WIDTH];
  store_vector(totals, 0, items);
  T total = items[0];
  for (uint i = 1; i < WIDTH; ++i) {
    total = COMBINE(total, items[i]);
  }
  return total;
}

// Writes one result a tile.
TILE_KERNEL void reduce_tiles(global const T* input, ulong input_first, ulong count, T identity,
                              global T* results, ulong results_first) {
  local T totals[GROUP_SIZE];
  const uint item = get_local_id(0);
  T total = reduce_own_vectors(input + input_first + tile_start(), tile_length(count), identity);
  // Sixteen to one at each step: barriers cost more than the extra reads.
  for (uint active = GROUP_SIZE / 16; active > 0; active /= 16) {
    totals[item] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 1; i < 16 && item < active; ++i) {
      total = COMBINE(total, totals[item + i * active]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (item == 0) {
    results[results_first + get_group_id(0)] = total;
  }
}
