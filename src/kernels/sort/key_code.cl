// key_code.hpp for OpenCL, and the counting of digits. KEY is uint or ulong.

#define BUCKETS 256
#define KEY_BITS (8 * (uint)sizeof(KEY))
#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
#define CODE_PARAMETERS ulong key_sign, ulong magnitude, ulong negative_nans, ulong invert
#define CODE_ARGUMENTS {(KEY)key_sign, (KEY)magnitude, (KEY)negative_nans, (KEY)invert}

#if GROUP_SIZE == 1
#define count_one(counter) (++*(counter))
#else
#define count_one(counter) atomic_inc(counter)
#endif

typedef struct {
  KEY sign, magnitude, negative_nans, invert;
} KeyCode;

// Orders keys as KeyCode::rank does if `ranks`, else as KeyCode::encode.
KEY code_of(KeyCode code, bool ranks, KEY key) {
  if (code.magnitude == 0) {
    return key ^ code.sign ^ code.invert;
  }
  const KEY flips = ((KEY)0 - (key >> (KEY_BITS - 1))) & code.magnitude;
  const KEY flipped = key ^ flips ^ code.sign;
  if (!ranks) {
    return (flipped - code.negative_nans) ^ code.invert;
  }
  const bool is_nan = (key & code.magnitude) > code.magnitude - code.negative_nans;
  return (is_nan ? ~(KEY)0 : flipped + (flips & 1)) ^ code.invert;
}

void clear_counts(local uint* counts) {
  for (uint digit = get_local_id(0); digit < BUCKETS; digit += GROUP_SIZE) {
    counts[digit] = 0;
  }
}
