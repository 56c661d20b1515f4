#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "kernels/cpu/chunk_sums.hpp"
#include "kernels/scan/scan.hpp"
#include "runtime/cpu/stream.hpp"
#include "runtime/cpu/threads.hpp"
#include "support/arithmetic.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/scan/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/vector_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {
namespace {

/// A thread's three chunks in flight fit any L2 of 256 KiB or more.
constexpr std::size_t chunk_bytes = std::size_t{64} << 10U;

/// Lane i of the result is lane `source(i)` of `vector`, or zero where that is negative.
template <class T, class Source>
HWY_INLINE Vec<T> move_lanes(Vec<T> vector, Source /*source*/) {
  using Index = hwy::MakeSigned<T>;
  struct Table {
    std::array<Index, lanes<T>> from;
    std::array<Index, lanes<T>> keep;
  };
  static constexpr Table table = [] {
    Table made{};
    for (std::size_t lane = 0; lane < lanes<T>; ++lane) {
      const int from = Source{}(static_cast<int>(lane));
      made.from[lane] = std::max(from, 0);
      made.keep[lane] = from < 0 ? 0 : -1;
    }
    return made;
  }();
  return hn::And(hn::TableLookupLanes(vector, hn::SetTableIndices(tag<T>, table.from.data())),
                 hn::BitCast(tag<T>, hn::LoadU(tag<Index>, table.keep.data())));
}

template <int run>
struct LastOfPreviousRun {
  constexpr int operator()(int lane) const {
    return lane / run % 2 == 1 ? lane / run * run - 1 : -1;
  }
};

struct PreviousLane {
  constexpr int operator()(int lane) const { return lane - 1; }
};

template <std::size_t count>
struct LastLane {
  constexpr int operator()(int /*lane*/) const { return count - 1; }
};

/// Inclusive sums across the lanes, given that each run of `run` lanes has its own already.
template <class T, int run = 1>
HWY_INLINE Vec<T> scan_lanes(Vec<T> vector) {
  if constexpr (run >= lanes<T>) {
    return vector;
#if HWY_TARGET != HWY_SCALAR
  } else if constexpr (run * sizeof(T) < 16) {  // shifts within 16 bytes are the cheap ones
    return scan_lanes<T, 2 * run>(hn::Add(vector, hn::ShiftLeftLanes<run>(tag<T>, vector)));
#endif
  } else {
    return scan_lanes<T, 2 * run>(hn::Add(vector, move_lanes<T>(vector, LastOfPreviousRun<run>{})));
  }
}

template <class T>
struct Chunk {
  const T* input;
  T* output;
  std::size_t count;
};

/// Writes a chunk's running sums from `offset`, and returns the sum of as many whole vectors of
/// `upcoming`. The chunk is in cache and `upcoming` is not, so memory is read and written at once.
template <bool inclusive, bool streaming, class T>
T scan_and_sum(Chunk<T> chunk, T offset, const T* upcoming) {
  const Vec<T> offsets = hn::Set(tag<T>, offset);
  Vec<T> running = hn::Zero(tag<T>);
  Vec<T> upcoming_sums = hn::Zero(tag<T>);
  const std::size_t whole = chunk.count - chunk.count % lanes<T>;
  for (std::size_t i = 0; i < whole; i += lanes<T>) {
    upcoming_sums = hn::Add(upcoming_sums, hn::LoadU(tag<T>, upcoming + i));
    const Vec<T> items = hn::LoadU(tag<T>, chunk.input + i);
    const Vec<T> through = scan_lanes<T>(items);
    Vec<T> sums = through;
    if constexpr (!inclusive) {  // subtracting would round a float
      sums =
          std::is_integral_v<T> ? hn::Sub(through, items) : move_lanes<T>(through, PreviousLane{});
    }
    sums = hn::Add(hn::Add(sums, running), offsets);
    if constexpr (streaming) {
      hn::Stream(sums, tag<T>, chunk.output + i);
    } else {
      hn::StoreU(sums, tag<T>, chunk.output + i);
    }
    running = hn::Add(running, move_lanes<T>(through, LastLane<lanes<T>>{}));
  }
  T tail = hn::GetLane(running);
  for (std::size_t i = whole; i < chunk.count; ++i) {
    const T before = tail;
    tail += chunk.input[i];
    chunk.output[i] = (inclusive ? tail : before) + offset;
  }
  return reduce_lanes<T>(upcoming_sums, Sum<T>{});
}

/// Adds in the same order as `scan_and_sum`: which of them sums a chunk depends on timing.
template <class T>
T sum_chunk(const T* input, std::size_t count) {
  Vec<T> sums = hn::Zero(tag<T>);
  for (std::size_t i = 0; i < count; i += lanes<T>) {
    sums = hn::Add(sums, hn::LoadU(tag<T>, input + i));
  }
  return reduce_lanes<T>(sums, Sum<T>{});
}

template <class T>
using ChunkScan = T (*)(Chunk<T>, T, const T*);

/// Streaming stores save reading the output in. They need alignment, and lose where the output is
/// the input or would stay in cache.
template <class T>
ChunkScan<T> choose_scan(const Chunk<T>& all, bool inclusive, std::size_t cache_bytes) {
  if (all.input != all.output && 2 * all.count * sizeof(T) > cache_bytes &&
      reinterpret_cast<std::uintptr_t>(all.output) % sizeof(Vec<T>) == 0) {
    return inclusive ? scan_and_sum<true, true, T> : scan_and_sum<false, true, T>;
  }
  return inclusive ? scan_and_sum<true, false, T> : scan_and_sum<false, false, T>;
}

/// Each thread sums a chunk two turns before it scans it. Memory is then read once, and the other
/// threads' sums have had a turn to arrive.
template <class T>
void scan_chunks(CpuStream& stream, Chunk<T> all, bool inclusive) {
  constexpr std::size_t size = chunk_bytes / sizeof(T);
  const std::size_t chunks = divide_up(all.count, size);
  const ChunkScan<T> scan = choose_scan(all, inclusive, stream.device().info().cache_bytes);
  ChunkSums<T> sums(stream, chunks);

  constexpr std::size_t chunks_worth_a_thread = 8;
  run_team(divide_up(chunks, chunks_worth_a_thread),
           [&](std::size_t /*thread*/, std::size_t /*threads*/) {
             typename ChunkSums<T>::Cursor cursor;
             const auto is_needed = [&](std::size_t index) { return index + 1 < chunks; };
             const auto claim_and_sum = [&] {
               const std::size_t index = sums.claim();
               if (is_needed(index)) {
                 sums.post(index, sum_chunk(all.input + index * size, size));
               }
               return index;
             };
             std::size_t current = claim_and_sum();
             for (std::size_t next = claim_and_sum(); current < chunks;) {
               const T offset = sums.sum_before(current, cursor);
               const std::size_t first = current * size;
               const Chunk<T> chunk{all.input + first, all.output + first,
                                    std::min(size, all.count - first)};
               const std::size_t upcoming = sums.claim();
               if (is_needed(upcoming)) {
                 sums.post(upcoming, scan(chunk, offset, all.input + upcoming * size));
               } else {
                 scan(chunk, offset, chunk.input);
               }
               current = std::exchange(next, upcoming);
             }
             hwy::FlushStream();
           });
}

}  // namespace

void scan_on_target(CpuStream& stream, const ScanCall& call) {
  visit_scan(call, [&]<class T>(Span<const T> input, Span<T> output) {
    scan_chunks<T>(stream, {input.data(), output.data(), input.size()}, call.inclusive);
  });
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::detail {

HWY_EXPORT(scan_on_target);

void scan_cpu(Stream& stream, const ScanCall& call) {
  HWY_DYNAMIC_DISPATCH(scan_on_target)(CpuStream::of(stream), call);
}

}  // namespace peakline::detail
#endif
