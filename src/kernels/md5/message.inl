// How a CUDA thread or an OpenCL work item reads a message and writes its digest.

// NOLINTBEGIN(modernize-*): this is OpenCL C too

typedef struct {
  uint64_t first;
  uint64_t length;
} Message;

/// Without `offsets`, every message has `length`.
PEAKLINE_INLINE Message find_message(uint64_t index, PEAKLINE_GLOBAL const uint64_t* offsets,
                                     uint64_t length, uint64_t size) {
  Message message = {index * length, length};
  if (offsets != 0) {
    const uint64_t last = min(offsets[index + 1], size);
    message.first = min(offsets[index], last);
    message.length = last - message.first;
  }
  return message;
}

PEAKLINE_INLINE uint4 load_piece(PEAKLINE_GLOBAL const uint4* piece) {
#ifdef __CUDA_ARCH__
  // Fetching whole lines into L2 takes a fifth off 1 KiB messages on an H100.
  uint4 four;
  asm volatile("ld.global.nc.L2::128B.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(four.x), "=r"(four.y), "=r"(four.z), "=r"(four.w)
               : "l"(piece));
  return four;
#else
  return *piece;
#endif
}

/// Takes `by` words off the front of 20, if `drops`. A run-time index would leave the registers.
PEAKLINE_INLINE void drop_words(uint32_t* words, int by, bool drops) {
  PEAKLINE_UNROLL
  for (int i = 0; i + by < 20; ++i) {
    words[i] = drops ? words[i + by] : words[i];
  }
}

/// Reads at least `wanted` bytes of the block at `at`, and none outside the `size` of `bytes`.
/// Neighbouring threads read different cache lines, so a load costs the same whatever its width:
/// this takes aligned 16-byte pieces, and shifts them into place.
PEAKLINE_INLINE void read_block(PEAKLINE_GLOBAL const uint8_t* bytes, uint64_t size, uint64_t at,
                                int wanted, uint32_t* block) {
  const int skew = (int)(((uint64_t)bytes + at) % 16);
  const bool is_inside = at >= (uint64_t)skew && at - skew + 80 <= size;
  uint32_t words[20];
  PEAKLINE_UNROLL
  for (int piece = 0; piece < 5; ++piece) {
    uint4 four = {0, 0, 0, 0};
    if (is_inside && 16 * piece < skew + wanted) {
      four = load_piece((PEAKLINE_GLOBAL const uint4*)(bytes + at - skew) + piece);
    }
    words[4 * piece + 0] = four.x;
    words[4 * piece + 1] = four.y;
    words[4 * piece + 2] = four.z;
    words[4 * piece + 3] = four.w;
  }
  if (skew != 0) {
    drop_words(words, 2, (skew & 8) != 0);
    drop_words(words, 1, (skew & 4) != 0);
    PEAKLINE_UNROLL
    for (int i = 0; i < 16; ++i) {
      words[i] = (uint32_t)((((uint64_t)words[i + 1] << 32) | words[i]) >> (8 * (skew & 3)));
    }
  }
  if (!is_inside) {
    for (int byte = 0; byte < wanted; ++byte) {
      const uint32_t placed = (uint32_t)bytes[at + byte] << (8 * (byte % 4));
      PEAKLINE_UNROLL
      for (int i = 0; i < 16; ++i) {
        words[i] |= i == byte / 4 ? placed : 0;
      }
    }
  }
  PEAKLINE_UNROLL
  for (int i = 0; i < 16; ++i) {
    block[i] = words[i];
  }
}

/// Adds a block to the state of each lane that has `left` of -8 or more: md5_pad's `left`.
PEAKLINE_INLINE void add_block(Word* state, Word* block, Whole left, Word bits_low,
                               Word bits_high) {
  if (any_lane(left < 64)) {
    md5_pad(block, left, bits_low, bits_high);
  }
  Word mixed[4] = {state[0], state[1], state[2], state[3]};
  PEAKLINE_UNROLL
  for (int step = 0; step < 64; ++step) {
    md5_step(step, mixed, md5_addend(step, block), 1);
  }
  PEAKLINE_UNROLL
  for (int i = 0; i < 4; ++i) {
    state[i] += left >= -8 ? mixed[i] : words_of(0);
  }
}

PEAKLINE_INLINE void write_digest(PEAKLINE_GLOBAL uint8_t* digest, const uint32_t* state) {
  if ((uint64_t)digest % 16 == 0) {
    const uint4 four = {state[0], state[1], state[2], state[3]};
    *(PEAKLINE_GLOBAL uint4*)digest = four;
    return;
  }
  PEAKLINE_UNROLL
  for (int byte = 0; byte < 16; ++byte) {
    digest[byte] = (uint8_t)(state[byte / 4] >> (8 * (byte % 4)));
  }
}

// NOLINTEND(modernize-*)
