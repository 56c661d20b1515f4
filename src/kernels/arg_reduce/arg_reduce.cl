// Follows tile.cl.

// Whether `a` wins over `b` wherever the two lie.
bool is_better(T a, T b, int wants_max) {
  return (wants_max ? a > b : a < b) || (a != a && b == b);
}

// The first place of the best of `count` values, which are at least one, for every work item.
uint best_place(global const T* values, uint count, int wants_max, local T* bests,
                local uint* places) {
  const uint item = get_local_id(0);
  uint place = 0;
  T best = values[0];
#pragma unroll 8
  for (uint i = item; i < count; i += GROUP_SIZE) {
    const T value = values[i];
    if (is_better(value, best, wants_max)) {
      best = value;
      place = i;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // an earlier call's answer has been read
  bests[item] = best;
  places[item] = place;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint active = GROUP_SIZE / 2; active > 0; active /= 2) {
    const uint other = item + active;
    if (item < active && !is_better(bests[item], bests[other], wants_max) &&
        (is_better(bests[other], bests[item], wants_max) || places[other] < places[item])) {
      bests[item] = bests[other];
      places[item] = places[other];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return places[0];
}

// One work group. `extremes` has the best value of each tile, or is `input` if there is one tile.
TILE_KERNEL void find_extreme(global const T* input, ulong input_first, ulong count,
                              global const T* extremes, ulong extremes_first, uint tiles,
                              int wants_max, global T* value, ulong value_first,
                              global ulong* index, ulong index_first) {
  local T bests[GROUP_SIZE];
  local uint places[GROUP_SIZE];
  const ulong start =
      (ulong)best_place(extremes + extremes_first, tiles, wants_max, bests, places) * TILE_SIZE;
  const uint length = (uint)min(count - start, (ulong)TILE_SIZE);
  const ulong place =
      start + best_place(input + input_first + start, length, wants_max, bests, places);
  if (get_local_id(0) == 0) {
    value[value_first] = input[input_first + place];
    index[index_first] = place;
  }
}
