// The same steps on plain words, which are quicker than a vector for the last message left.

namespace one_lane {

using Word = uint32_t;
using Whole = std::int32_t;

PEAKLINE_INLINE Word words_of(uint32_t value) { return value; }
PEAKLINE_INLINE Word to_words(Whole value) { return static_cast<Word>(value); }

#include <peakline/detail/lanes/md5.inl>

HWY_NOINLINE void add_blocks(Word* state, const std::uint8_t* bytes, std::size_t count) {
  std::array<Word, 4> sums{state[0], state[1], state[2], state[3]};
  for (const std::uint8_t* end = bytes + 64 * count; bytes != end; bytes += 64) {
    Word block[16];
    std::memcpy(block, bytes, sizeof block);
    std::array<Word, 4> mixed = sums;
    PEAKLINE_UNROLL
    for (int step = 0; step < 64; ++step) {
      md5_step(step, mixed.data(), md5_addend(step, block), 1);
    }
    PEAKLINE_UNROLL
    for (std::size_t i = 0; i < 4; ++i) {
      sums[i] += mixed[i];
    }
  }
  std::ranges::copy(sums, state);
}

}  // namespace one_lane
