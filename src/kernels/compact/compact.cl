// Follows group_scan.cl. T is unsigned, and TALLY is uint.

// compact.hpp explains the run.
#define CHOICE_PARAMETERS                                                                     \
  global const uchar *flags, ulong flags_first, int by_flags, T magnitude, T first, T extent, \
      int keeps_outside
#define TILE_CHOICE                                   \
  {by_flags ? flags + flags_first + tile_start() : 0, \
   by_flags,                                          \
   magnitude,                                         \
   first,                                             \
   extent,                                            \
   keeps_outside}

typedef struct {
  global const uchar* flags;
  int by_flags;
  T magnitude, first, extent;
  int keeps_outside;
} Choice;

bool is_in_run(Choice choice, T item) {
  const T key = item >> (8 * sizeof(T) - 1) != 0 ? item ^ choice.magnitude : item;
  return ((T)(key - choice.first) <= choice.extent) != choice.keeps_outside;
}

// `ends` holds the running count at the end of each tile. A single tile needs none.
#define SCATTER_PARAMETERS                                                              \
  global const T *input, ulong input_first, ulong count, CHOICE_PARAMETERS,             \
      global const ulong *ends, ulong ends_first, ulong tiles_before, global T *output, \
      ulong output_first, global ulong *total, ulong total_first

ulong kept_before_tile(global const ulong* ends, ulong first, ulong tiles_before) {
  const ulong tile = tiles_before + get_group_id(0);
  return tile == 0 ? 0 : ends[first + tile - 1];
}

bool is_last_tile(void) { return get_group_id(0) + 1 == get_num_groups(0); }

#if GROUP_SIZE == 1

bool keeps(Choice choice, global const T* tile, size_t i) {
  return choice.by_flags ? choice.flags[i] != 0 : is_in_run(choice, tile[i]);
}

TILE_KERNEL void count_tiles(global const T* input, ulong input_first, ulong count,
                             CHOICE_PARAMETERS, global ulong* counts, ulong counts_first) {
  const Choice choice = TILE_CHOICE;
  const uint length = tile_length(count);
  uint kept = 0;
  for (size_t i = 0; i < length; ++i) {
    kept += keeps(choice, input + input_first + tile_start(), i);
  }
  counts[counts_first + get_group_id(0)] = kept;
}

TILE_KERNEL void scatter_tiles(SCATTER_PARAMETERS) {
  const Choice choice = TILE_CHOICE;
  global const T* tile = input + input_first + tile_start();
  // The loop has no branch, so it must stop at the last element that is kept.
  uint length = tile_length(count);
  while (length > 0 && !keeps(choice, tile, length - 1)) {
    --length;
  }
  ulong place = kept_before_tile(ends, ends_first, tiles_before);
  for (size_t i = 0; i < length; ++i) {
    const bool is_kept = keeps(choice, tile, i);
    output[output_first + place] = tile[i];
    place += is_kept;
  }
  if (is_last_tile()) {
    total[total_first] = place;
  }
}

#else

// A bit for each kept element of the tile's vector `index`.
uint kept_lanes(Choice choice, Vector vector, uint index, uint length) {
  const uint start = min(index * WIDTH, length);
  const uint present = min(length - start, (uint)WIDTH);
  uint lanes = 0;
  if (choice.by_flags) {
#pragma unroll
    for (uint i = 0; i < WIDTH; ++i) {
      lanes |= (uint)(i < present && choice.flags[start + i] != 0) << i;
    }
    return lanes;
  }
  T items[WIDTH];
  store_vector(vector, 0, items);
#pragma unroll
  for (uint i = 0; i < WIDTH; ++i) {
    lanes |= (uint)is_in_run(choice, items[i]) << i;
  }
  return lanes & ((1U << present) - 1);
}

TILE_KERNEL void count_tiles(global const T* input, ulong input_first, ulong count,
                             CHOICE_PARAMETERS, global ulong* counts, ulong counts_first) {
  local uint segments[GROUP_SIZE / SEGMENT][SEGMENT + 1];
  const Choice choice = TILE_CHOICE;
  global const T* tile = input + input_first + tile_start();
  const uint length = tile_length(count);
  uint kept = 0;
  if (!by_flags && is_whole_and_aligned(tile, length)) {
#pragma unroll
    for (uint row = 0; row < ROWS; ++row) {
      const uint index = row * GROUP_SIZE + get_local_id(0);
      kept += popcount(kept_lanes(choice, load_aligned(tile, index), index, length));
    }
  } else {
    for (uint index = get_local_id(0); index * WIDTH < length; index += GROUP_SIZE) {
      const Vector vector = by_flags ? (Vector)(0) : load_guarded(tile, index, length, 0);
      kept += popcount(kept_lanes(choice, vector, index, length));
    }
  }
  const uint earlier = sum_of_earlier_items(kept, segments);
  if (get_local_id(0) == GROUP_SIZE - 1) {
    counts[counts_first + get_group_id(0)] = earlier + kept;
  }
}

// Each work item takes adjacent vectors from local memory and packs them back into it.
TILE_KERNEL void scatter_tiles(SCATTER_PARAMETERS) {
  local Vector staged[ROWS * GROUP_SIZE];
  local uint segments[GROUP_SIZE / SEGMENT][SEGMENT + 1];
  local uint kept_in_tile;
  local T* packed = (local T*)staged;
  const Choice choice = TILE_CHOICE;
  const uint length = tile_length(count);
  const ulong offset = kept_before_tile(ends, ends_first, tiles_before);

  load_tile(staged, input + input_first + tile_start(), length);
  barrier(CLK_LOCAL_MEM_FENCE);

  Vector rows[ROWS];
  uint lanes[ROWS];
  uint kept = 0;
#pragma unroll
  for (uint row = 0; row < ROWS; ++row) {
    const uint index = get_local_id(0) * ROWS + row;
    rows[row] = staged[index];
    lanes[row] = kept_lanes(choice, rows[row], index, length);
    kept += popcount(lanes[row]);
  }
  uint place = sum_of_earlier_items(kept, segments);
#pragma unroll
  for (uint row = 0; row < ROWS; ++row) {
    T items[WIDTH];
    store_vector(rows[row], 0, items);
#pragma unroll
    for (uint i = 0; i < WIDTH; ++i) {
      if ((lanes[row] >> i & 1) != 0) {
        packed[place++] = items[i];
      }
    }
  }
  if (get_local_id(0) == GROUP_SIZE - 1) {
    kept_in_tile = place;
    if (is_last_tile()) {
      total[total_first] = offset + place;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint i = get_local_id(0); i < kept_in_tile; i += GROUP_SIZE) {
    output[output_first + offset + i] = packed[i];
  }
}

#endif
