// The host defines T, VECTOR (T with WIDTH lanes), CHAINS, STEPS, VARIETY and TURN, the rotations
// in one turn of the loop.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#pragma OPENCL FP_CONTRACT ON

typedef union {
  VECTOR vector;
  T lanes[WIDTH];
} Lanes;

enum { turn = TURN };

kernel void rotate_values(global uint* sums, ulong first, uint rotations, float factor, float term,
                          float last_term) {
  VECTOR values[CHAINS];
#pragma unroll
  for (uint chain = 0; chain < CHAINS; ++chain) {
    Lanes start;
#pragma unroll
    for (uint lane = 0; lane < WIDTH; ++lane) {
      start.lanes[lane] = (T)(chain * WIDTH + lane + (uint)get_global_id(0) % VARIETY);
    }
    values[chain] = start.vector;
  }
#pragma unroll turn
  for (uint rotation = 0; rotation < rotations; ++rotation) {
#pragma unroll
    for (uint step = 1; step <= STEPS; ++step) {
#pragma unroll
      for (uint chain = 0; chain < CHAINS; ++chain) {
        values[chain] = values[chain] * (T)factor + (T)(step == STEPS ? last_term : term);
      }
    }
  }
  uint sum = 0;
#pragma unroll
  for (uint chain = 0; chain < CHAINS; ++chain) {
    Lanes end;
    end.vector = values[chain];
#pragma unroll
    for (uint lane = 0; lane < WIDTH; ++lane) {
      // The comparison keeps a compiler from working out only the low half of a long.
      sum += end.lanes[lane] < 0 ? 0 : (uint)end.lanes[lane];
    }
  }
  sums[first + get_global_id(0)] = sum;
}
