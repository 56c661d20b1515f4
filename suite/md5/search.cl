// Follows sweep.inl. A work group takes a chunk.

kernel void sweep_chunks(uint keys, uint a, uint b, uint c, uint d, int hashes_whole,
                         uint hidden_one, global uint2* tallies, ulong tallies_first,
                         global uint* found, ulong found_first) {
#ifdef __NV_CL_C_VERSION
  const uint one = hidden_one;
#else
  const uint one = 1;  // elsewhere a multiplication costs more than an addition
#endif
  const uint digest[4] = {a, b, c, d};
  local uint sums[2];
  if (get_local_id(0) == 0) {
    sums[0] = sums[1] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  uint2 own = 0;
  for (uint row = get_local_id(0) * LANES; row < chunk_rows; row += get_local_size(0) * LANES) {
    RowTally tally = search_rows(lane_numbers() + ((uint)get_group_id(0) * chunk_rows + row), keys,
                                 digest, hashes_whole, one);
    for (int lane = 0; lane < LANES; ++lane) {
      own +=
          (uint2)(PEAKLINE_LANE(uint, tally.keys, lane), PEAKLINE_LANE(uint, tally.checksum, lane));
      if (PEAKLINE_LANE(uint, tally.found, lane) != 0) {
        found[found_first] = PEAKLINE_LANE(uint, tally.found, lane) - 1;
      }
    }
  }

  atomic_add(&sums[0], own.x);
  atomic_add(&sums[1], own.y);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    tallies[tallies_first + get_group_id(0)] = (uint2)(sums[0], sums[1]);
  }
}
