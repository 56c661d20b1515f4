#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "kernels/cpu/chunk_sums.hpp"
#include "kernels/scan/scan.hpp"
#include "kernels/tuned_for.hpp"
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
constexpr unsigned chunk_kib = 64;

/// Lanes of under 32 bits cannot cross the 16-byte blocks of a vector.
template <class T>
using ScanTag = hn::CappedTag<T, (sizeof(T) < 4 ? 16 / sizeof(T) : lanes<T>)>;

template <class T>
using ScanVec = hn::Vec<ScanTag<T>>;

template <class T>
constexpr std::size_t scan_lane_count = hn::MaxLanes(ScanTag<T>());

/// Lane i of the result is lane `source(i)` of `vector`, or zero where that is negative.
template <class T, class Source>
HWY_INLINE ScanVec<T> move_lanes(ScanVec<T> vector, Source /*source*/) {
  using Index = hwy::MakeSigned<T>;
  struct Table {
    std::array<Index, scan_lane_count<T>> from;
    std::array<Index, scan_lane_count<T>> keep;
  };
  static constexpr Table table = [] {
    Table made{};
    for (std::size_t lane = 0; lane < scan_lane_count<T>; ++lane) {
      const int from = Source{}(static_cast<int>(lane));
      made.from[lane] = shuffle_index<T>(std::max(from, 0));
      made.keep[lane] = from < 0 ? 0 : -1;
    }
    return made;
  }();
  return hn::And(shuffle(ScanTag<T>(), vector, table.from.data()),
                 hn::BitCast(ScanTag<T>(), hn::LoadU(ScanTag<Index>(), table.keep.data())));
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
HWY_INLINE ScanVec<T> scan_lanes(ScanVec<T> vector) {
  if constexpr (run >= scan_lane_count<T>) {
    return vector;
#if HWY_TARGET != HWY_SCALAR
  } else if constexpr (run * sizeof(T) < 16) {  // shifts within 16 bytes are the cheap ones
    return scan_lanes<T, 2 * run>(hn::Add(vector, hn::ShiftLeftLanes<run>(ScanTag<T>(), vector)));
#endif
  } else {
    return scan_lanes<T, 2 * run>(hn::Add(vector, move_lanes<T>(vector, LastOfPreviousRun<run>{})));
  }
}

template <class T, class Stored>
struct Chunk {
  const Stored* input;
  T* output;
  std::size_t count;
  bool inclusive;
  bool streaming;
};

/// Writes a chunk's running sums from `offset`, and returns the sum of as many whole vectors of
/// `upcoming`. The chunk is in cache and `upcoming` is not, so memory is read and written at once.
template <class T, class Stored>
HWY_NOINLINE T scan_and_sum(Chunk<T, Stored> chunk, T offset, const Stored* upcoming) {
  const ScanTag<T> d;
  const ScanVec<T> offsets = hn::Set(d, offset);
  ScanVec<T> running = hn::Zero(d);
  ScanVec<T> upcoming_sums = hn::Zero(d);
  const std::size_t whole = chunk.count - chunk.count % scan_lane_count<T>;
  for (std::size_t i = 0; i < whole; i += scan_lane_count<T>) {
    upcoming_sums = hn::Add(upcoming_sums, load_widened(d, upcoming + i));
    const ScanVec<T> items = load_widened(d, chunk.input + i);
    const ScanVec<T> through = scan_lanes<T>(items);
    ScanVec<T> sums = through;
    if (!chunk.inclusive) {  // subtracting would round a float
      sums =
          std::is_integral_v<T> ? hn::Sub(through, items) : move_lanes<T>(through, PreviousLane{});
    }
    sums = hn::Add(hn::Add(sums, running), offsets);
    if (chunk.streaming) {
      hn::Stream(sums, d, chunk.output + i);
    } else {
      hn::StoreU(sums, d, chunk.output + i);
    }
    running = hn::Add(running, move_lanes<T>(through, LastLane<scan_lane_count<T>>{}));
  }
  const Sum<T> add;
  T tail = hn::GetLane(running);
  for (std::size_t i = whole; i < chunk.count; ++i) {
    const T before = tail;
    tail = add(tail, static_cast<T>(chunk.input[i]));
    chunk.output[i] = add(chunk.inclusive ? tail : before, offset);
  }
  return reduce_lanes(d, upcoming_sums, add);
}

/// Adds in the same order as `scan_and_sum`: which of them sums a chunk depends on timing.
template <class T, class Stored>
HWY_NOINLINE T sum_chunk(const Stored* input, std::size_t count) {
  const ScanTag<T> d;
  ScanVec<T> sums = hn::Zero(d);
  for (std::size_t i = 0; i < count; i += scan_lane_count<T>) {
    sums = hn::Add(sums, load_widened(d, input + i));
  }
  return reduce_lanes(d, sums, Sum<T>{});
}

/// Streaming stores save reading the output in. They need alignment, and lose where the output is
/// the input or would stay in cache.
bool suits_streaming(const ScanCall& call, std::size_t cache_bytes) {
  const void* output = address_of(call.output);
  return address_of(call.input) != output && call.input.size + call.output.size > cache_bytes &&
         reinterpret_cast<std::uintptr_t>(output) % sizeof(Vec<std::uint64_t>) == 0;
}

/// Each thread sums a chunk two turns before it scans it. Memory is then read once, and the other
/// threads' sums have had a turn to arrive.
template <class T, class Stored>
void scan_chunks(CpuStream& stream, Chunk<T, Stored> all, std::size_t chunk_bytes) {
  const std::size_t size = chunk_bytes / sizeof(T);
  const std::size_t chunks = divide_up(all.count, size);
  ChunkSums<T> sums(stream.scratch<std::byte>(ChunkSums<T>::bytes_for(chunks)), chunks);

  constexpr std::size_t chunks_worth_a_thread = 8;
  run_team(divide_up(chunks, chunks_worth_a_thread), [&](std::size_t /*thread*/,
                                                         std::size_t /*threads*/) {
    typename ChunkSums<T>::Cursor cursor;
    const auto is_needed = [&](std::size_t index) { return index + 1 < chunks; };
    const auto claim_and_sum = [&] {
      const std::size_t index = sums.claim();
      if (is_needed(index)) {
        sums.post(index, sum_chunk<T>(all.input + index * size, size));
      }
      return index;
    };
    std::size_t current = claim_and_sum();
    for (std::size_t next = claim_and_sum(); current < chunks;) {
      const T offset = sums.sum_before(current, cursor);
      const std::size_t first = current * size;
      const Chunk<T, Stored> chunk{all.input + first, all.output + first,
                                   std::min(size, all.count - first), all.inclusive, all.streaming};
      const std::size_t upcoming = sums.claim();
      if (is_needed(upcoming)) {
        sums.post(upcoming, scan_and_sum(chunk, offset, all.input + upcoming * size));
      } else {
        scan_and_sum(chunk, offset, chunk.input);
      }
      current = std::exchange(next, upcoming);
    }
    hwy::FlushStream();
  });
}

}  // namespace

void scan_on_target(CpuStream& stream, const ScanCall& call, const Tuned& tuned) {
  const std::size_t chunk_bytes =
      std::size_t{1024} * tuned.pick("chunk_kib", chunk_kib, {16, 32, 64, 128, 256});
  const bool streaming = suits_streaming(call, stream.device().info().cache_bytes);
  visit_any_scan(call, [&]<class Stored, class T>(Span<const Stored> input, Span<T> output) {
    scan_chunks<T, Stored>(stream,
                           {input.data(), output.data(), input.size(), call.inclusive, streaming},
                           chunk_bytes);
  });
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::detail {

HWY_EXPORT(scan_on_target);

void scan_cpu(Stream& stream, const ScanCall& call) {
  HWY_DYNAMIC_DISPATCH(scan_on_target)(
      CpuStream::of(stream), call,
      tuned_for_totals(stream, "scan", call.type, call.sum_type, call.input));
}

}  // namespace peakline::detail
#endif
