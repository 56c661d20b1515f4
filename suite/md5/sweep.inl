// The search of one row of keys in each lane. It follows md5.inl; search.hpp explains the job. The
// includer defines `key_values`, `tested_steps`, and `keys_at_once`, a factor of `key_values`.

// NOLINTBEGIN(modernize-*, *-implicit-bool-conversion): this is OpenCL C too, and masks take &

typedef struct {
  Word keys;
  Word checksum;
  Word found;  ///< one more than the index of the key that has the digest, or 0
} RowTally;

/// The padded block of a row's first key. Its other keys add 1, 2, ... to word 0.
PEAKLINE_INLINE void first_block_of(Word row, Word* block) {
  PEAKLINE_UNROLL
  for (int i = 0; i < 16; ++i) {
    block[i] = words_of(0);
  }
  Word rest = row;
  PEAKLINE_UNROLL
  for (int byte = 1; byte < 4; ++byte) {
    block[0] |= rest % key_values << (8 * byte);
    rest /= key_values;
  }
  block[1] = rest | 0x8000;
  block[14] = words_of(40);
}

/// Takes back the steps from `last` down to `first`.
PEAKLINE_INLINE void undo_steps(int last, int first, Word* state, const Word* block) {
  PEAKLINE_UNROLL
  for (int step = 63; step >= 0; --step) {
    if (first <= step && step <= last) {
      const Word rotated = state[md5_place(step)] - state[md5_place(step - 1)];
      state[md5_place(step)] = rotate_left(rotated, 32 - md5_rotation(step)) -
                               md5_addend(step, block) - md5_mix(step, state);
    }
  }
}

/// Tallies full rows, and says which hold a key that passes a 32-bit test of the digest.
///
/// Steps 49 to 63 do not read word 0, so they are undone from the digest once a row. Undoing three
/// more for a key is a few additions, and gives the word that step 42 must yield.
PEAKLINE_INLINE Mask sift_rows(Word row, const uint32_t* digest, uint32_t one, RowTally* tally) {
  Word block[16];
  first_block_of(row, block);
  Word before_49[4];
  PEAKLINE_UNROLL
  for (int i = 0; i < 4; ++i) {
    before_49[i] = words_of(digest[i] - md5_initial[i]);
  }
  undo_steps(63, 49, before_49, block);

  const Word first_word = block[0];
  Mask passes = words_of(0) != 0;
  for (uint32_t key = 0; key < key_values; key += keys_at_once) {
    Word states[keys_at_once][4];
    PEAKLINE_UNROLL
    for (int step = 0; step < tested_steps; ++step) {
      PEAKLINE_UNROLL
      for (uint32_t i = 0; i < keys_at_once; ++i) {
        if (step == 0) {
          md5_start(states[i]);
        }
        block[0] = first_word + (key + i);
        // The first steps mix constants, which the compiler should fold.
        md5_step(step, states[i], md5_addend(step, block), step < 4 ? 1 : one);
      }
    }
    PEAKLINE_UNROLL
    for (uint32_t i = 0; i < keys_at_once; ++i) {
      Word needed[4] = {before_49[0], before_49[1], before_49[2], before_49[3]};
      block[0] = first_word + (key + i);
      undo_steps(48, tested_steps + 3, needed, block);
      const int place = md5_place(tested_steps - 1);
      passes |= states[i][place] == needed[place];
      tally->checksum += states[i][place];
      tally->keys += 1;
    }
  }
  return passes;
}

/// Tallies the first `length` keys of each row, and compares their whole digests.
PEAKLINE_INLINE RowTally examine_rows(Word row, Word length, const uint32_t* digest) {
  RowTally tally = {words_of(0), words_of(0), words_of(0)};
  Word block[16];
  first_block_of(row, block);
  for (uint32_t key = 0; any_lane(length > key); ++key, block[0] += 1) {
    const Mask is_key = length > key;
    Word state[4];
    md5_start(state);
    PEAKLINE_UNROLL
    for (int step = 0; step < 64; ++step) {
      md5_step(step, state, md5_addend(step, block), 1);
      if (step == tested_steps - 1) {
        tally.checksum += is_key ? state[md5_place(step)] : words_of(0);
      }
    }
    Mask matches = is_key;
    PEAKLINE_UNROLL
    for (int i = 0; i < 4; ++i) {
      matches &= state[i] + md5_initial[i] == digest[i];
    }
    tally.found = matches ? row * key_values + (key + 1) : tally.found;
    tally.keys += is_key ? words_of(1) : words_of(0);
  }
  return tally;
}

/// Searches the rows' share of the first `keys` keys.
PEAKLINE_INLINE RowTally search_rows(Word row, uint32_t keys, const uint32_t* digest,
                                     bool hashes_whole, uint32_t one) {
  const uint32_t full_rows = keys / key_values;
  RowTally tally = {words_of(0), words_of(0), words_of(0)};
  if (hashes_whole || any_lane(row >= full_rows) || any_lane(sift_rows(row, digest, one, &tally))) {
    const Word ragged = row == full_rows ? words_of(keys % key_values) : words_of(0);
    return examine_rows(row, row < full_rows ? words_of(key_values) : ragged, digest);
  }
  return tally;
}

// NOLINTEND(modernize-*, *-implicit-bool-conversion)
