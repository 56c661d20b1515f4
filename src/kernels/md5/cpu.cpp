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
#include "kernels/md5/one_lane.inl"
#include "kernels/md5/relay.inl"
// clang-format on

/// The blocks that a thread takes at a time.
constexpr std::size_t task_blocks = 2048;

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
    for (std::size_t chain = 0; chain < chains; ++chain) {
      load_block(rows, chain, done, bytes, blocks);
      if (left < 64) {
        pad_alike(blocks.words[chain], left, length);
      }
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
