// Kernels that give each vector lane or GPU thread a job of its own are written once, in the C that
// C++, CUDA and OpenCL share. This is what they need of the language on a CPU; cuda.cuh and
// opencl.cl give the same names. Include it after Highway, in an unnamed namespace of each target.
//
// The types are the compiler's vectors, which have C's operators and `?:`, as OpenCL's have.

#define PEAKLINE_INLINE [[gnu::always_inline]] inline
#define PEAKLINE_TABLE constexpr
#define PEAKLINE_GLOBAL
#define PEAKLINE_LANE(type, lanes, index) (lanes)[index]
#define PEAKLINE_UNROLL _Pragma("GCC unroll 64")

namespace hn = hwy::HWY_NAMESPACE;
using std::uint32_t;

inline constexpr int lane_count = HWY_LANES(uint32_t);

using Word [[gnu::vector_size(4 * lane_count)]] = uint32_t;
using Whole [[gnu::vector_size(4 * lane_count)]] = std::int32_t;
using Real [[gnu::vector_size(4 * lane_count)]] = float;
using Mask = Whole;  ///< what a comparison gives

/// The same lanes as Highway's type, for its functions, and back.
template <class T, class Lanes>
PEAKLINE_INLINE auto to_highway(const Lanes& lanes) {
  return hn::LoadU(hn::ScalableTag<T>(), reinterpret_cast<const T*>(&lanes));
}

template <class Lanes, class Vector>
PEAKLINE_INLINE Lanes from_highway(Vector vector) {
  Lanes lanes;
  hn::StoreU(vector, hn::DFromV<Vector>(), reinterpret_cast<hn::TFromV<Vector>*>(&lanes));
  return lanes;
}

PEAKLINE_INLINE Word words_of(uint32_t value) { return Word{} + value; }
PEAKLINE_INLINE Real reals_of(float value) { return value - Real{}; }

PEAKLINE_INLINE Word lane_numbers() {
  return from_highway<Word>(hn::Iota(hn::ScalableTag<uint32_t>(), 0));
}

PEAKLINE_INLINE bool any_lane(Mask mask) {
  return !hn::AllFalse(hn::ScalableTag<std::int32_t>(),
                       hn::MaskFromVec(to_highway<std::int32_t>(mask)));
}

PEAKLINE_INLINE Real to_reals(Word value) {
  return __builtin_convertvector(__builtin_convertvector(value, Whole), Real);
}

PEAKLINE_INLINE Word to_words(Whole value) { return __builtin_convertvector(value, Word); }
