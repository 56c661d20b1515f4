// One block of each of `width` messages, side by side in the CPU's vector lanes.

/// A step waits for the one before, so several vectors take turns. Their states fill AVX2's
/// registers at three.
constexpr int chains = lane_count == 16 ? 4 : 3;
constexpr std::size_t width = std::size_t{chains} * lane_count;

using Rows = std::array<const std::uint8_t*, width>;

struct States {
  Word words[chains][4];
};

struct Blocks {
  Word words[chains][16];
};

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE void load_four_words(const std::uint8_t* const* rows, std::size_t at, Word* words) {
  std::memcpy(words, rows[0] + at, 16);
}
#else
/// 16 bytes from every fourth row.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_pieces(Tag tag, const std::uint8_t* const* rows, std::size_t at) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::BitCast(tag, hn::LoadU(hn::Repartition<std::uint8_t, Tag>(), rows[0] + at));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_pieces(half, rows + hn::MaxLanes(half), at),
                       load_pieces(half, rows, at));
  }
}

/// Transposes 16 bytes of each lane's row into four words.
HWY_INLINE void load_four_words(const std::uint8_t* const* rows, std::size_t at, Word* words) {
  const hn::ScalableTag<uint32_t> tag;
  const hn::ScalableTag<std::uint64_t> pairs;
  const auto a = load_pieces(tag, rows, at);
  const auto b = load_pieces(tag, rows + 1, at);
  const auto c = load_pieces(tag, rows + 2, at);
  const auto d = load_pieces(tag, rows + 3, at);
  const auto ab_low = hn::BitCast(pairs, hn::InterleaveLower(tag, a, b));
  const auto cd_low = hn::BitCast(pairs, hn::InterleaveLower(tag, c, d));
  const auto ab_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, a, b));
  const auto cd_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, c, d));
  words[0] = from_highway<Word>(hn::BitCast(tag, hn::InterleaveLower(pairs, ab_low, cd_low)));
  words[1] = from_highway<Word>(hn::BitCast(tag, hn::InterleaveUpper(pairs, ab_low, cd_low)));
  words[2] = from_highway<Word>(hn::BitCast(tag, hn::InterleaveLower(pairs, ab_high, cd_high)));
  words[3] = from_highway<Word>(hn::BitCast(tag, hn::InterleaveUpper(pairs, ab_high, cd_high)));
}
#endif

/// Reads `bytes` of one chain's rows from `at` on, rounded up to 16.
HWY_INLINE void load_block(const Rows& rows, std::size_t chain, std::size_t at, std::size_t bytes,
                           Blocks& blocks) {
  for (std::size_t done = 0; done < bytes; done += 16) {
    load_four_words(&rows[chain * lane_count], at + done, &blocks.words[chain][done / 4]);
  }
}

/// The same address, of which the compiler then knows nothing. It would otherwise build each
/// constant in the vector unit, and copy the blocks to the stack; loads cost less.
template <class T>
HWY_INLINE const T* to_load_from(const T* address) {
  asm volatile("" : "+r"(address));
  return address;
}

/// Adds their blocks to the states of `Chains` chains. Between its steps it prefetches `width`
/// places, `stride` apart from `ahead` on: all at once, they would stall it.
template <int Chains>
HWY_NOINLINE void add_blocks(Word (*states)[4], const Word (*blocks)[16], const std::uint8_t* ahead,
                             std::size_t stride) {
  Word mixed[Chains][4];
  PEAKLINE_UNROLL
  for (int i = 0; i < 4 * Chains; ++i) {
    mixed[i / 4][i % 4] = states[i / 4][i % 4];
  }
  const uint32_t* sines = to_load_from(md5_sines);
  PEAKLINE_UNROLL
  for (int step = 0; step < 64; ++step) {
    if (static_cast<std::size_t>(step) * width % 64 < width) {
      hwy::Prefetch(ahead);
      ahead += stride;
    }
    blocks = to_load_from(blocks);
    PEAKLINE_UNROLL
    for (int chain = 0; chain < Chains; ++chain) {
      md5_step(step, mixed[chain], blocks[chain][md5_word(step)] + sines[step], 1);
    }
  }
  PEAKLINE_UNROLL
  for (int i = 0; i < 4 * Chains; ++i) {
    states[i / 4][i % 4] += mixed[i / 4][i % 4];
  }
}

/// The call, as pointers.
struct Batch {
  const std::uint8_t* bytes;
  std::size_t size;
  const std::uint64_t* offsets;
  std::size_t length;
  Md5Digest* digests;

  void prefetch(std::size_t at) const { hwy::Prefetch(bytes + std::min(at, size)); }

  void add_and_prefetch(States& states, const Blocks& blocks, std::size_t ahead,
                        std::size_t stride) const {
    const bool is_inside = ahead + width * stride <= size;
    add_blocks<chains>(states.words, blocks.words, is_inside ? bytes + ahead : bytes,
                       is_inside ? stride : 0);
  }
};
