// Follows group_scan.cl. `offsets` holds the sum of the tiles before each one; a single tile needs
// none.

#define SCAN_PARAMETERS                                                                \
  global const STORED *input, ulong input_first, global T *output, ulong output_first, \
      ulong count, global const T *offsets, ulong offsets_first, int inclusive

T tile_offset(global const T* offsets, ulong first) {
  return get_group_id(0) == 0 ? (T)0 : offsets[first + get_group_id(0)];
}

// Replaces a vector with its running sums from `*running`, which it advances.
Vector scan_vector(Vector vector, T* running, int inclusive) {
  T items[WIDTH];
  store_vector(vector, 0, items);
  for (uint i = 0; i < WIDTH; ++i) {
    const T before = *running;
    *running += items[i];
    items[i] = inclusive ? *running : before;
  }
  return load_vector(0, items);
}

#if GROUP_SIZE == 1

TILE_KERNEL void scan_tiles(SCAN_PARAMETERS) {
  global const STORED* from = input + input_first + tile_start();
  global T* to = output + output_first + tile_start();
  const T offset = tile_offset(offsets, offsets_first);
  const uint length = tile_length(count);
  T running = 0;
  for (uint i = 0; i < length; ++i) {
    const T before = running;
    running += (T)from[i];
    to[i] = offset + (inclusive ? running : before);
  }
}

#else

void store_tile(local const Vector* staged, global T* tile, uint length) {
  if (length == TILE_SIZE && (size_t)tile % sizeof(Vector) == 0) {
#pragma unroll
    for (uint row = 0; row < ROWS; ++row) {
      const uint index = row * GROUP_SIZE + get_local_id(0);
      ((global Vector*)tile)[index] = staged[index];
    }
  } else {
    for (uint i = get_local_id(0); i < length; i += GROUP_SIZE) {
      tile[i] = ((local const T*)staged)[i];
    }
  }
}

// The tile passes through local memory, so that each work item scans adjacent vectors.
TILE_KERNEL void scan_tiles(SCAN_PARAMETERS) {
  local Vector staged[ROWS * GROUP_SIZE];
  local T segments[GROUP_SIZE / SEGMENT][SEGMENT + 1];
  local Vector* own = staged + get_local_id(0) * ROWS;
  const T offset = tile_offset(offsets, offsets_first);

  load_tile(staged, input + input_first + tile_start(), tile_length(count));
  barrier(CLK_LOCAL_MEM_FENCE);

  Vector rows[ROWS];
  T total = 0;
#pragma unroll
  for (uint row = 0; row < ROWS; ++row) {
    rows[row] = scan_vector(own[row], &total, inclusive);
  }
  const T earlier = offset + sum_of_earlier_items(total, segments);
#pragma unroll
  for (uint row = 0; row < ROWS; ++row) {
    own[row] = rows[row] + earlier;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  store_tile(staged, output + output_first + tile_start(), tile_length(count));
}

#endif
