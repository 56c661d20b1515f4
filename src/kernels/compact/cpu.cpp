#include <hwy/cache_control.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "kernels/compact/compact.hpp"
#include "kernels/cpu/chunk_sums.hpp"
#include "kernels/tuned_for.hpp"
#include "runtime/cpu/stream.hpp"
#include "runtime/cpu/threads.hpp"
#include "support/arithmetic.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/compact/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/compact/pack_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace peakline::detail::HWY_NAMESPACE {
namespace {

/// A thread's three buffers fit any L2 of 256 KiB or more.
constexpr unsigned packed_chunk_kib = 64;
constexpr std::size_t buffers_a_thread = 3;

/// One chunk's kept elements, in a thread's buffer.
struct Packed {
  std::size_t chunk;
  std::uint8_t* buffer;
  std::size_t bytes;
};

/// Packs what is kept of a chunk into `buffer` while `drain` empties, and returns its bytes.
std::size_t pack_chunk(const CompactCall& call, std::size_t chunk_bytes, std::size_t chunk,
                       void* buffer, Drain& drain) {
  std::size_t bytes = 0;
  visit_compact(call, [&]<class T>(Span<const T> input, Span<T> /*output*/, KeptRun<T> run) {
    const std::size_t first = chunk * (chunk_bytes / sizeof(T));
    const std::size_t count = std::min(chunk_bytes / sizeof(T), input.size() - first);
    const T* from = input.data() + first;
    T* to = static_cast<T*>(buffer);
    const std::uint8_t* flags = Span<const std::uint8_t>(call.flags).data();
    bytes = sizeof(T) * (call.by_flags() ? pack(from, count, ByFlags<T>{flags + first}, to, drain)
                                         : pack(from, count, ByRun<T>{from, run}, to, drain));
  });
  return bytes;
}

/// A thread packs a chunk into a buffer of its own, and copies it out two turns later, when the
/// sizes of the earlier chunks have arrived. Those have been read by then, so the output may be the
/// input.
void compact_chunks(const CompactCall& call, std::size_t chunk_bytes, ChunkSums<std::size_t>& sizes,
                    std::uint8_t* buffers, bool is_streamed) {
  const std::size_t chunks = divide_up(call.input.size, chunk_bytes);
  std::uint8_t* output = Span<std::uint8_t>(call.output).data();
  const auto claim_and_pack = [&](std::uint8_t* buffer, Drain drain) {
    Packed packed{.chunk = sizes.claim(), .buffer = buffer, .bytes = 0};
    if (packed.chunk < chunks) {
      packed.bytes = pack_chunk(call, chunk_bytes, packed.chunk, buffer, drain);
      sizes.post(packed.chunk, packed.bytes);
    }
    drain.finish();
    return packed;
  };
  ChunkSums<std::size_t>::Cursor cursor;
  Packed current = claim_and_pack(buffers, {});
  Packed next = claim_and_pack(buffers + chunk_bytes, {});
  for (std::uint8_t* spare = buffers + 2 * chunk_bytes; current.chunk < chunks;) {
    const std::size_t offset = sizes.sum_before(current.chunk, cursor);
    if (current.chunk + 1 == chunks) {
      *Span<std::uint64_t>(call.count).data() = (offset + current.bytes) / size_of(call.type);
    }
    const Packed upcoming =
        claim_and_pack(spare, Drain(current.buffer, output + offset, current.bytes, is_streamed));
    spare = current.buffer;
    current = std::exchange(next, upcoming);
  }
  hwy::FlushStream();
}

}  // namespace

void compact_on_target(CpuStream& stream, const CompactCall& call, const Tuned& tuned) {
  constexpr std::size_t chunks_worth_a_thread = 4;
  const std::size_t chunk_bytes =
      std::size_t{1024} * tuned.pick("chunk_kib", packed_chunk_kib, {16, 32, 64, 128, 256});
  const std::size_t bytes_a_thread = buffers_a_thread * chunk_bytes;
  const std::size_t chunks = divide_up(call.input.size, chunk_bytes);
  const std::size_t threads =
      std::min<std::size_t>(cpu::thread_count(), divide_up(chunks, chunks_worth_a_thread));
  auto* scratch = stream.scratch<std::uint8_t>(threads * bytes_a_thread +
                                               ChunkSums<std::size_t>::bytes_for(chunks));
  ChunkSums<std::size_t> sizes(scratch + threads * bytes_a_thread, chunks);
  const bool is_streamed = 2 * call.input.size > stream.device().info().cache_bytes;
  run_team(threads, [&](std::size_t thread, std::size_t /*threads*/) {
    compact_chunks(call, chunk_bytes, sizes, scratch + thread * bytes_a_thread, is_streamed);
  });
}

}  // namespace peakline::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peakline::detail {

HWY_EXPORT(compact_on_target);

void compact_cpu(Stream& stream, const CompactCall& call) {
  HWY_DYNAMIC_DISPATCH(compact_on_target)(CpuStream::of(stream), call,
                                          tuned_for(stream, "compact", call.type, call.input));
}

}  // namespace peakline::detail
#endif
