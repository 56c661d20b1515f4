// The host defines T, VECTOR (T with WIDTH lanes), VECTORS (an item's at once) and TILE_SIZE.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#pragma OPENCL FP_CONTRACT ON

enum { sum_chains = 4, steps_a_turn = GROUP_SIZE == 1 ? 1 : 8 };

kernel void mix_tiles(global const VECTOR* input, ulong input_first, global uint* sums,
                      ulong sums_first, uint steps, T factor, T term) {
  input += (input_first + get_group_id(0) * TILE_SIZE) / WIDTH + get_local_id(0);
  VECTOR totals[sum_chains] = {0};
  for (uint first = 0; first < TILE_SIZE / WIDTH; first += VECTORS * GROUP_SIZE) {
    VECTOR values[VECTORS];
#pragma unroll
    for (uint i = 0; i < VECTORS; ++i) {
      values[i] = input[first + i * GROUP_SIZE];
      // A CPU's own prefetcher rests while the steps run.
      PREFETCH(input + first + i + 8192 / sizeof(VECTOR));
    }
#pragma unroll steps_a_turn
    for (uint step = 1; step < steps; ++step) {
#pragma unroll
      for (uint i = 0; i < VECTORS; ++i) {
        values[i] = values[i] * factor + term;
      }
    }
#pragma unroll
    for (uint i = 0; i < VECTORS; ++i) {
      totals[i % sum_chains] = values[i] * factor + totals[i % sum_chains];
    }
  }
  union {
    VECTOR vector;
    T lanes[WIDTH];
  } all;
  all.vector = totals[0] + totals[1] + (totals[2] + totals[3]);
  uint total = 0;
  for (uint lane = 0; lane < WIDTH; ++lane) {
    total += (uint)all.lanes[lane];
  }
  local uint partial[GROUP_SIZE];
  write_group_sum(total, partial, sums + sums_first);
}
