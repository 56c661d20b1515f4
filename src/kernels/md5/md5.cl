// Follows message.inl. A work item hashes LANES messages, until the longest of them ends.

kernel void hash_messages(global const uchar* bytes, ulong bytes_first, ulong size,
                          global const ulong* offsets, ulong offsets_first, int has_offsets,
                          ulong length, global uchar* digests, ulong digests_first, ulong count) {
  const ulong first = get_global_id(0) * LANES;
  if (first >= count) {
    return;
  }
  Message messages[LANES];
  Word bits_low;
  Word bits_high;
  ulong longest = 0;
  for (int lane = 0; lane < LANES; ++lane) {
    messages[lane] = find_message(min(first + lane, count - 1),
                                  has_offsets ? offsets + offsets_first : 0, length, size);
    longest = max(longest, messages[lane].length);
    PEAKLINE_LANE(uint, bits_low, lane) = (uint)(messages[lane].length << 3);
    PEAKLINE_LANE(uint, bits_high, lane) = (uint)(messages[lane].length >> 29);
  }

  Word state[4];
  md5_start(state);
  for (ulong done = 0; done <= longest + 8; done += 64) {
    Word block[16];
    Whole left;
    for (int lane = 0; lane < LANES; ++lane) {
      const int wanted = (int)clamp((long)(messages[lane].length - done), -64L, 64L);
      uint words[16];
      read_block(bytes + bytes_first, size, messages[lane].first + done, wanted, words);
      PEAKLINE_LANE(int, left, lane) = wanted;
#pragma unroll
      for (int i = 0; i < 16; ++i) {
        PEAKLINE_LANE(uint, block[i], lane) = words[i];
      }
    }
    add_block(state, block, left, bits_low, bits_high);
  }

  for (int lane = 0; lane < LANES && first + lane < count; ++lane) {
    const uint words[4] = {PEAKLINE_LANE(uint, state[0], lane), PEAKLINE_LANE(uint, state[1], lane),
                           PEAKLINE_LANE(uint, state[2], lane),
                           PEAKLINE_LANE(uint, state[3], lane)};
    write_digest(digests + digests_first + 16 * (first + lane), words);
  }
}
