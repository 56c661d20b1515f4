#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <utility>

#include "kernels/md5/md5.hpp"
#include "runtime/cpu/threads.hpp"
#include "support/arithmetic.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/md5/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {
namespace {

// clang-format off
#include <peakline/detail/lanes/cpu.inl>
#include <peakline/detail/lanes/md5.inl>
#include "kernels/md5/blocks.inl"
// clang-format on

/// The blocks that a thread takes at a time: about 15 us of work.
constexpr std::size_t task_blocks = 2048;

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
    add_blocks(states, blocks, is_inside ? bytes + ahead : bytes, is_inside ? stride : 0);
  }
};

/// The padding of a block that starts `left` bytes before the end of messages of one `length`.
HWY_INLINE void pad_alike(Word* block, std::ptrdiff_t left, std::uint64_t length) {
  const std::ptrdiff_t last_word = left >> 2;
  PEAKLINE_UNROLL
  for (int i = 0; i < 16; ++i) {
    if (i > last_word) {
      block[i] = Word{};
    }
  }
  if (left >= 0) {
    const uint32_t mark = 0x80U << (8 * (left % 4));
    block[last_word] = (block[last_word] & ((mark >> 7U) - 1)) | mark;
  }
  if (left < 56) {
    block[14] = words_of(static_cast<uint32_t>(length << 3U));
    block[15] = words_of(static_cast<uint32_t>(length >> 29U));
  }
}

/// Hashes `width` messages of one length in step. It reads up to 15 bytes past the last.
HWY_INLINE void hash_in_step(const Batch& batch, std::size_t first, Blocks& blocks) {
  const std::size_t length = batch.length;
  Rows rows;
  for (std::size_t lane = 0; lane < width; ++lane) {
    rows[lane] = batch.bytes + (first + lane) * length;
  }
  const std::size_t next_rows = (first + width) * length + 1024;
  for (std::size_t lane = 0; lane < width; lane += 64 / sizeof(Md5Digest)) {
    hwy::Prefetch(batch.digests + first + lane);
  }
  States states;
  for (auto& state : states.words) {
    md5_start(state);
  }
  for (std::size_t done = 0; done <= length + 8; done += 64) {
    const auto left = static_cast<std::ptrdiff_t>(length - done);
    const auto bytes = static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(left, 0, 64));
    load_blocks(rows, done, bytes, blocks);
    for (std::size_t chain = 0; left < 64 && chain < chains; ++chain) {
      pad_alike(blocks.words[chain], left, length);
    }
    // Short rows share pages, which hides them from the CPU's own prefetcher.
    batch.add_and_prefetch(states, blocks, length <= 4096 ? next_rows + width * done : batch.size,
                           bytes);
  }
  for (std::size_t chain = 0; chain < chains; ++chain) {
    const Word* state = states.words[chain];
    uint32_t digests[4 * lane_count];
    hn::StoreInterleaved4(to_highway<uint32_t>(state[0]), to_highway<uint32_t>(state[1]),
                          to_highway<uint32_t>(state[2]), to_highway<uint32_t>(state[3]),
                          hn::ScalableTag<uint32_t>(), digests);
    std::memcpy(batch.digests + first + chain * lane_count, digests, sizeof digests);
  }
}

/// Hashes messages of any lengths: a lane whose message ends takes the next at once.
class Relay {
 public:
  explicit Relay(const Batch& batch) : batch_(batch) { rows_.fill(copies_[0].data()); }

  void add(std::size_t index) {
    std::uint64_t first = index * batch_.length;
    std::uint64_t last = first + batch_.length;
    if (batch_.offsets != nullptr) {
      last = std::min<std::uint64_t>(batch_.offsets[index + 1], batch_.size);
      first = std::min(batch_.offsets[index], last);
    }
    frontier_ = last;
    while (free_count_ == 0) {
      advance();
    }
    const std::size_t lane = free_[--free_count_];
    jobs_[lane] = {.at = first, .last = last, .digest = batch_.digests + index};
    lane_of(bits_low_, lane) = static_cast<uint32_t>((last - first) << 3U);
    lane_of(bits_high_, lane) = static_cast<uint32_t>((last - first) >> 29U);
    for (std::size_t i = 0; i < 4; ++i) {
      state_of(lane, i) = md5_initial[i];
    }
  }

  void finish() {
    while (free_count_ != width) {
      advance();
    }
  }

 private:
  struct Job {
    std::uint64_t at;
    std::uint64_t last;
    Md5Digest* digest;  ///< null in a free lane
  };

  static uint32_t& lane_of(Word* words, std::size_t lane) {
    return reinterpret_cast<uint32_t*>(words)[lane];
  }

  uint32_t& state_of(std::size_t lane, std::size_t word) {
    return lane_of(&states_.words[lane / lane_count][word], lane % lane_count);
  }

  /// The block at `at`, or a copy of it where the batch's bytes end first.
  const std::uint8_t* row_at(std::uint64_t at, std::size_t lane) {
    if (at + 64 <= batch_.size) [[likely]] {
      batch_.prefetch(at + 128);
      return batch_.bytes + at;
    }
    if (at < batch_.size) {
      std::memcpy(copies_[lane].data(), batch_.bytes + at, batch_.size - at);
    }
    return copies_[lane].data();
  }

  /// Takes one block of every lane's message, and frees the lanes for which it is the last.
  void advance() {
    Whole left[chains] = {};
    const std::size_t free_before = free_count_;
    std::size_t free_count = free_before;
    for (std::size_t lane = 0; lane < width; ++lane) {
      if (Job& job = jobs_[lane]; job.digest != nullptr) {
        const auto bytes = std::min<std::int64_t>(static_cast<std::int64_t>(job.last - job.at), 64);
        reinterpret_cast<std::int32_t*>(left)[lane] = static_cast<std::int32_t>(bytes);
        rows_[lane] = row_at(job.at, lane);
        job.at += 64;
        free_[free_count] = lane;  // kept only if counted: a branch here would be a coin toss
        free_count += bytes < 56 ? 1 : 0;
      }
    }
    load_blocks(rows_, 0, 64, blocks_);
    for (std::size_t chain = 0; chain < chains; ++chain) {
      if (any_lane(left[chain] < 64)) {
        md5_pad(blocks_.words[chain], left[chain], bits_low_[chain], bits_high_[chain]);
      }
    }
    // The messages to come follow the newest one.
    prefetched_ = std::clamp(prefetched_, frontier_, frontier_ + width * 1024);
    batch_.add_and_prefetch(states_, blocks_, prefetched_, 64);
    prefetched_ += width * 64;
    for (std::size_t freed = free_before; freed < free_count; ++freed) {
      const std::size_t lane = free_[freed];
      std::uint8_t* digest = std::exchange(jobs_[lane].digest, nullptr)->data();
      for (std::size_t i = 0; i < 4; ++i) {
        std::memcpy(digest + 4 * i, &state_of(lane, i), 4);
      }
    }
    free_count_ = free_count;
  }

  static constexpr std::array<std::size_t, width> every_lane() {
    std::array<std::size_t, width> lanes{};
    std::iota(lanes.begin(), lanes.end(), 0);
    return lanes;
  }

  States states_{};
  Blocks blocks_{};
  Word bits_low_[chains] = {};
  Word bits_high_[chains] = {};
  Batch batch_;
  std::uint64_t frontier_ = 0;
  std::uint64_t prefetched_ = 0;
  Rows rows_{};
  std::array<Job, width> jobs_{};
  std::array<std::size_t, width> free_ = every_lane();
  std::size_t free_count_ = width;
  std::array<std::array<std::uint8_t, 64>, width> copies_{};
};

}  // namespace

void md5_on_target(const Md5Call& call) {
  const Batch batch{call.bytes.data(), call.bytes.size(), call.offsets.data(), call.length,
                    call.digests.data()};
  const std::size_t count = call.digests.size();
  const std::size_t blocks_each = batch.size / count / 64 + 1;
  const std::size_t task_size = round_up(divide_up(task_blocks, blocks_each), width);
  // The last messages go to the relay, which reads nothing past the end.
  const std::size_t in_step =
      batch.length == 0 ? 0 : count - std::min(count, divide_up(15, batch.length));

  std::atomic<std::size_t> next = 0;
  run_team(divide_up(count, task_size), [&](std::size_t /*thread*/, std::size_t /*threads*/) {
    Relay relay(batch);
    Blocks blocks{};
    for (std::size_t index = 0; (index = next.fetch_add(task_size)) < count;) {
      const std::size_t last = std::min(index + task_size, count);
      for (; index + width <= std::min(last, in_step); index += width) {
        hash_in_step(batch, index, blocks);
      }
      for (; index < last; ++index) {
        relay.add(index);
      }
    }
    relay.finish();
  });
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::detail {

HWY_EXPORT(md5_on_target);

void md5_cpu(const Md5Call& call) { HWY_DYNAMIC_DISPATCH(md5_on_target)(call); }

}  // namespace peakline::detail
#endif
