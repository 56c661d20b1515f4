// What cpu.inl gives C++. The host defines LANES: 1 for a GPU and 16 for a CPU.

#define PEAKLINE_INLINE static inline __attribute__((always_inline))
#define PEAKLINE_TABLE constant
#define PEAKLINE_GLOBAL global
#define PEAKLINE_UNROLL _Pragma("unroll")

// Macros, because some compilers have these names already.
#define uint8_t uchar
#define uint32_t uint
#define int64_t long
#define uint64_t ulong

#if LANES == 1
#define WIDE(name) name
#define lane_numbers() 0U
#define any_lane(mask) (mask)
#else
#define WIDE(name) name##16
#define lane_numbers() ((uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
PEAKLINE_INLINE bool any_lane(int16 mask) {
  const int8 eight = mask.lo | mask.hi;
  const int4 four = eight.lo | eight.hi;
  return (as_long2(four).x | as_long2(four).y) != 0;
}
#endif

typedef WIDE(uint) Word;
typedef WIDE(int) Whole;
typedef WIDE(float) Real;
typedef Whole Mask;

#define lane_count LANES
#define words_of(value) ((Word)(value))
#define reals_of(value) ((Real)(value))
#define to_reals WIDE(convert_float)
#define to_words WIDE(as_uint)
#define PEAKLINE_LANE(type, lanes, index) (((type*)&(lanes))[index])
