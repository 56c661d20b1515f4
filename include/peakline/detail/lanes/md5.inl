// MD5 (RFC 1321), with one message in each lane. It follows cpu.inl, cuda.cuh or opencl.cl.
// A state is 4 words and a block 16. Loops over steps are unrolled, so `step` is a constant.

PEAKLINE_TABLE uint32_t md5_initial[4] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476};
PEAKLINE_TABLE int md5_rotations[4][4] = {
    {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};

/// Each round takes the block's words from a first one on, at a stride.
PEAKLINE_TABLE int md5_first_words[4] = {0, 1, 5, 0};
PEAKLINE_TABLE int md5_word_strides[4] = {1, 5, 3, 7};

PEAKLINE_TABLE uint32_t md5_sines[64] = {
    0xD76AA478, 0xE8C7B756, 0x242070DB, 0xC1BDCEEE, 0xF57C0FAF, 0x4787C62A, 0xA8304613, 0xFD469501,
    0x698098D8, 0x8B44F7AF, 0xFFFF5BB1, 0x895CD7BE, 0x6B901122, 0xFD987193, 0xA679438E, 0x49B40821,
    0xF61E2562, 0xC040B340, 0x265E5A51, 0xE9B6C7AA, 0xD62F105D, 0x02441453, 0xD8A1E681, 0xE7D3FBC8,
    0x21E1CDE6, 0xC33707D6, 0xF4D50D87, 0x455A14ED, 0xA9E3E905, 0xFCEFA3F8, 0x676F02D9, 0x8D2A4C8A,
    0xFFFA3942, 0x8771F681, 0x6D9D6122, 0xFDE5380C, 0xA4BEEA44, 0x4BDECFA9, 0xF6BB4B60, 0xBEBFBC70,
    0x289B7EC6, 0xEAA127FA, 0xD4EF3085, 0x04881D05, 0xD9D4D039, 0xE6DB99E5, 0x1FA27CF8, 0xC4AC5665,
    0xF4292244, 0x432AFF97, 0xAB9423A7, 0xFC93A039, 0x655B59C3, 0x8F0CCC92, 0xFFEFF47D, 0x85845DD1,
    0x6FA87E4F, 0xFE2CE6E0, 0xA3014314, 0x4E0811A1, 0xF7537E82, 0xBD3AF235, 0x2AD7D2BB, 0xEB86D391};

PEAKLINE_INLINE Word rotate_left(Word word, int bits) {
  return (word << bits) | (word >> (32 - bits));
}

PEAKLINE_INLINE void md5_start(Word* state) {
  PEAKLINE_UNROLL
  for (int i = 0; i < 4; ++i) {
    state[i] = words_of(md5_initial[i]);
  }
}

/// The word of the state that a step replaces.
PEAKLINE_INLINE int md5_place(int step) { return -step & 3; }
PEAKLINE_INLINE int md5_rotation(int step) { return md5_rotations[step / 16][step % 4]; }

/// The round's function of the other three words.
PEAKLINE_INLINE Word md5_mix(int step, const Word* state) {
  const Word b = state[md5_place(step - 1)];
  const Word c = state[md5_place(step - 2)];
  const Word d = state[md5_place(step - 3)];
  if (step < 32) {
    return step < 16 ? d ^ (b & (c ^ d)) : c ^ (d & (b ^ c));
  }
  return step < 48 ? b ^ c ^ d : c ^ (b | ~d);
}

/// The word of the block that a step reads.
PEAKLINE_INLINE int md5_word(int step) {
  return (md5_first_words[step / 16] + md5_word_strides[step / 16] * step) % 16;
}

PEAKLINE_INLINE Word md5_addend(int step, const Word* block) {
  return block[md5_word(step)] + md5_sines[step];
}

/// `one` is 1. If NVIDIA's compiler cannot see that, the last addition goes to the multiplier's
/// pipe, which takes a third off the logic pipe's work where the addend is a constant.
PEAKLINE_INLINE void md5_step(int step, Word* state, Word addend, uint32_t one) {
  const Word early = state[md5_place(step)] + addend;
  const Word sum = early + md5_mix(step, state) * one;
  state[md5_place(step)] = state[md5_place(step - 1)] + rotate_left(sum, md5_rotation(step));
}

/// Makes the padding in a block that starts `left` bytes before its message's end, for `left` from
/// -8 to 64. The message's length in bits goes in, as two words, if there is room for it.
PEAKLINE_INLINE void md5_pad(Word* block, Whole left, Word bits_low, Word bits_high) {
  const Whole last_word = left >> 2;
  const Word mark = words_of(0x80) << to_words((left & 3) * 8);
  const Word before_mark = (mark >> 7) - 1;
  PEAKLINE_UNROLL
  for (int i = 0; i < 16; ++i) {
    const Word padded = last_word == i ? (block[i] & before_mark) | mark : words_of(0);
    block[i] = last_word > i ? block[i] : padded;
  }
  block[14] = left < 56 ? bits_low : block[14];
  block[15] = left < 56 ? bits_high : block[15];
}
