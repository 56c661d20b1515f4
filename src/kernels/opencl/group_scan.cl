// Follows tile.cl. What a work group needs to scan a tile; its sums are of type TALLY.

#ifndef TALLY
#define TALLY T
#endif
#define SEGMENT 16

void load_tile(local Vector* staged, global const STORED* tile, uint length) {
  if (is_whole_and_aligned(tile, length)) {
#pragma unroll
    for (uint row = 0; row < ROWS; ++row) {
      const uint index = row * GROUP_SIZE + get_local_id(0);
      staged[index] = load_aligned(tile, index);
    }
  } else {
    for (uint index = get_local_id(0); index < ROWS * GROUP_SIZE; index += GROUP_SIZE) {
      staged[index] = load_guarded(tile, index, length, 0);
    }
  }
}

// The sum of the earlier work items' totals. A few work items each scan a segment of the totals;
// a spare place after each segment holds its sum and staggers the banks.
TALLY sum_of_earlier_items(TALLY total, local TALLY (*segments)[SEGMENT + 1]) {
  const uint item = get_local_id(0);
  segments[item / SEGMENT][item % SEGMENT] = total;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < GROUP_SIZE / SEGMENT) {
    TALLY running = 0;
    for (uint i = 0; i < SEGMENT; ++i) {
      const TALLY next = segments[item][i];
      segments[item][i] = running;
      running += next;
    }
    segments[item][SEGMENT] = running;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  TALLY earlier = 0;
  for (uint segment = 0; segment < item / SEGMENT; ++segment) {
    earlier += segments[segment][SEGMENT];
  }
  return earlier + segments[item / SEGMENT][item % SEGMENT];
}
