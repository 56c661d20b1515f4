// The host defines GROUP_SIZE, WIDTH (words a vector), ROWS (vectors a work item), TILE_WORDS and
// TILES (that a group sums). Counts are in vectors, and arrays are aligned to them.

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

typedef JOIN(uint, WIDTH) Words;
typedef JOIN(float, WIDTH) Floats;

typedef union {
  Words vector;
  uint lanes[WIDTH];
} Lanes;

#define FOR_EACH_INDEX(rows, count)                                                    \
  for (ulong row = 0, index = get_group_id(0) * (rows) * GROUP_SIZE + get_local_id(0); \
       row < (rows) && index < (count); ++row, index += GROUP_SIZE)

// A CPU would otherwise read each line in before it overwrites it.
#if GROUP_SIZE == 1 && defined(__clang__)
#define STORE(value, place) __builtin_nontemporal_store(value, &(place))
#else
#define STORE(value, place) (place) = (value)
#endif

uint sum_of_lanes(Words vector) {
  Lanes words;
  words.vector = vector;
  uint total = 0;
  for (uint lane = 0; lane < WIDTH; ++lane) {
    total += words.lanes[lane];
  }
  return total;
}

#if GROUP_SIZE == 1

// One core needs several streams to fill the memory's queues. They are fetched only a little ahead:
// a lead of 4 KiB costs a Zen 3 core 10 to 20%.
kernel void sum_tiles(global const Words* input, ulong input_first, global uint* sums,
                      ulong sums_first, ulong count) {
  enum { rows = TILE_WORDS / WIDTH, lead = 512 / sizeof(Words) };
  const ulong first_tile = get_group_id(0) * TILES;
  const ulong left = count - first_tile * rows;
  input += input_first / WIDTH + first_tile * rows;
  Words totals[TILES] = {0};
  for (uint row = 0; row < rows; ++row) {
#pragma unroll
    for (uint tile = 0; tile < TILES; ++tile) {
      if (left >= TILES * rows || tile * rows + row < left) {
        totals[tile] += input[tile * rows + row];
        PREFETCH(input + tile * rows + row + lead);
      }
    }
  }
#pragma unroll
  for (uint tile = 0; tile < TILES; ++tile) {
    if (tile * rows < left) {
      sums[sums_first + first_tile + tile] = sum_of_lanes(totals[tile]);
    }
  }
}

#else

kernel void sum_tiles(global const Words* input, ulong input_first, global uint* sums,
                      ulong sums_first, ulong count) {
  enum { rows = TILE_WORDS / WIDTH / GROUP_SIZE };
  input += input_first / WIDTH;
  Words totals = 0;
  if ((get_group_id(0) + 1) * rows * GROUP_SIZE <= count) {
#pragma unroll 8
    for (uint row = 0; row < rows; ++row) {
      totals += input[(get_group_id(0) * rows + row) * GROUP_SIZE + get_local_id(0)];
    }
  } else {
    FOR_EACH_INDEX(rows, count) { totals += input[index]; }
  }
  local uint partial[GROUP_SIZE];
  write_group_sum(sum_of_lanes(totals), partial, sums + sums_first);
}

#endif

kernel void write_vectors(global Words* output, ulong first, uint multiplier, ulong count) {
  Lanes within;
  for (uint lane = 0; lane < WIDTH; ++lane) {
    within.lanes[lane] = lane * multiplier;
  }
  FOR_EACH_INDEX(ROWS, count) {
    STORE(within.vector + (uint)index * WIDTH * multiplier, output[first / WIDTH + index]);
  }
}

kernel void copy_vectors(global const Words* input, ulong input_first, global Words* output,
                         ulong output_first, ulong count) {
  FOR_EACH_INDEX(ROWS, count) {
    STORE(input[input_first / WIDTH + index], output[output_first / WIDTH + index]);
  }
}

kernel void triad_vectors(global const Floats* a, ulong a_first, global const Floats* b,
                          ulong b_first, float scale, global Floats* output, ulong output_first,
                          ulong count) {
  FOR_EACH_INDEX(ROWS, count) {
    STORE(a[a_first / WIDTH + index] + scale * b[b_first / WIDTH + index],
          output[output_first / WIDTH + index]);
  }
}
