// Follows tile.cl. What a work group needs to reduce a tile. One of SUM, MIN and MAX is defined.

#if defined(SUM)
#define COMBINE(a, b) ((a) + (b))
#elif defined(MIN)
#define COMBINE(a, b) (((a) < (b)) | ((a) != (a)) ? (a) : (b))
#elif defined(MAX)
#define COMBINE(a, b) (((a) > (b)) | ((a) != (a)) ? (a) : (b))
#endif

T reduce_lanes(Vector vector) {
  T items[WIDTH];
  store_vector(vector, 0, items);
  T total = items[0];
  for (uint i = 1; i < WIDTH; ++i) {
    total = COMBINE(total, items[i]);
  }
  return total;
}

// Writes the result of all work items' totals to this tile's place in `results`.
void reduce_group(T total, local T* totals, global T* results) {
  const uint item = get_local_id(0);
  // Sixteen to one at each step: barriers cost more than the extra reads.
#pragma unroll
  for (uint count = GROUP_SIZE; count > 1; count /= 16) {
    const uint active = count < 16 ? 1 : count / 16;
    totals[item] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 1; i < count / active && item < active; ++i) {
      total = COMBINE(total, totals[item + i * active]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (item == 0) {
    results[get_group_id(0)] = total;
  }
}
