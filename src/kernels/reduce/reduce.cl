// Follows group_reduce.cl.

T reduce_own_vectors(global const STORED* tile, uint length, T identity) {
  Vector totals = (Vector)(identity);
  if (is_whole_and_aligned(tile, length)) {
#pragma unroll 8
    for (uint row = 0; row < ROWS; ++row) {
      const Vector next = load_aligned(tile, row * GROUP_SIZE + get_local_id(0));
      totals = COMBINE(totals, next);
    }
  } else {
    for (uint index = get_local_id(0); index * WIDTH < length; index += GROUP_SIZE) {
      const Vector next = load_guarded(tile, index, length, identity);
      totals = COMBINE(totals, next);
    }
  }
  return reduce_lanes(totals);
}

// Writes one result a tile.
TILE_KERNEL void reduce_tiles(global const STORED* input, ulong input_first, ulong count,
                              T identity, global T* results, ulong results_first) {
  local T totals[GROUP_SIZE];
  const T total =
      reduce_own_vectors(input + input_first + tile_start(), tile_length(count), identity);
  reduce_group(total, totals, results + results_first);
}
